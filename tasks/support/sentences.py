"""The tables of sentences, written a part at a time."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter

import pandas as pd

from claimline.records import Case
from claimline.tasks.support import gates
from claimline.tasks.support.rows import SENTENCE_FIELDS
from claimline.tasks.support.stage import Stage

SENTENCES = {
    "id": "large_string",
    "document": "int64",
    "position": "int64",
    "source": "large_string",
    "text": "large_string",
    "similarity": "double",
    "bears": "bool",
    "sentences": "int64",
}
DOMAIN_SENTENCES = SENTENCES | {"train_domain": "large_string"}


def sentence_table(cases: Mapping[str, Case]) -> pd.DataFrame:
    values = attrgetter(*SENTENCE_FIELDS)
    rows = [
        (claim_id, *values(sentence), case.bears, len(case.sentences))
        for claim_id, case in cases.items()
        for sentence in case.sentences
    ]
    return pd.DataFrame(rows, columns=["id", *SENTENCE_FIELDS, "bears", "sentences"])


@contextmanager
def writing_sentences(
    stage: Stage, path: str, columns: dict[str, str], *expectations: gates.Expectation
) -> Iterator[Callable[[pd.DataFrame], None]]:
    """A part holds whole cases. Its rows are unique, and no case is in two parts, so the table's rows are unique."""
    case = [name for name in ("train_domain", "id") if name in columns]
    written = []
    unique = gates.unique(*case, "document", "position")
    with stage.writing(path, columns, unique, gates.filled("text"), *expectations) as append:

        def write(part: pd.DataFrame) -> None:
            if len(part):
                append(part)
                written.append(part[[*case, "bears"]].drop_duplicates(case))

        yield write
    stage.gate(
        f"the claims of {path}",
        pd.concat(written) if written else pd.DataFrame(columns=[*case, "bears"]),
        gates.unique(*case),
        gates.covers("bears", [True], "evidence bears on some claim"),
    )
