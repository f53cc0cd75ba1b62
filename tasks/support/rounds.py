"""The table of every round of every argument. A checker reads the rows that are `final` and not `dropped`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import pandas as pd

from claimline.inference.models.nli import Nli
from claimline.methods.rating.arguing import argue
from claimline.methods.rating.argument import Argument
from claimline.methods.rating.checkers.briefs import Brief, Statement
from claimline.methods.rating.settings import ArgumentSettings
from claimline.tasks.support import gates
from claimline.tasks.support.llms import llm_of
from claimline.tasks.support.stage import Stage

_ARGUMENT = ["train_domain", "id", "document"]
_ROUNDS = {
    "train_domain": "large_string",
    "id": "large_string",
    "document": "int64",
    "source": "large_string",
    "similarity": "double",
    "evidence": "large_string",
    "stance": "large_string",
    "round": "int64",
    "text": "large_string",
    "feedback": "large_string",
    "aligned": "bool",
    "dropped": "bool",
    "final": "bool",
}


def arguing(
    stage: Stage, nli: Nli, settings: ArgumentSettings, role: str = "llm"
) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """What gives the rounds of rows that have a `train_domain`, an `id` and a `case`."""
    llm = llm_of(stage, role, nli.runtime) if settings.arguer == "llm" else None

    def rounds_of(part: pd.DataFrame) -> pd.DataFrame:
        arguments = argue(part["case"].tolist(), llm, nli, settings)
        places = zip(part["train_domain"].tolist(), part["id"].tolist(), arguments, strict=True)
        rounds = [(domain, claim_id, *row) for domain, claim_id, of_claim in places for row in _rows(of_claim)]
        return pd.DataFrame(rounds, columns=list(_ROUNDS))

    return rounds_of


def write_rounds(stage: Stage, path: str, parts: Iterable[pd.DataFrame], settings: ArgumentSettings) -> None:
    """A part holds whole arguments. No argument ends in two parts, so the whole table's rows are unique too."""
    unique, allowed = gates.unique(*_ARGUMENT, "round"), gates.between("round", 0, settings.refinements)
    arguments = []
    with stage.writing(path, _ROUNDS, unique, gates.filled("feedback"), allowed) as append:
        for rounds in filter(len, parts):
            append(rounds)
            arguments.append(rounds.assign(written=rounds["text"] != "").loc[rounds["final"], [*_ARGUMENT, "written"]])
    stage.gate(
        f"the arguments of {path}",
        pd.concat(arguments) if arguments else pd.DataFrame(columns=[*_ARGUMENT, "written"]),
        gates.rows_at_least(1, "some claim has a document that bears on it"),
        gates.mostly_true("written", 0.9, "the LLM's replies are seldom empty"),
        gates.unique(*_ARGUMENT),
    )


def with_briefs(views: pd.DataFrame, rounds: pd.DataFrame, *, refined: bool = True) -> pd.DataFrame:
    read = rounds[(rounds["final"] if refined else rounds["round"] == 0) & ~rounds["dropped"]]
    said = defaultdict(list)
    columns = (read[name].tolist() for name in ("train_domain", "id", *Statement._fields))
    for domain, claim_id, *values in zip(*columns, strict=True):
        said[domain, claim_id].append(Statement(*values))
    places = zip(views["train_domain"], views["id"], views["claim"], strict=True)
    return views.assign(brief=[Brief(claim, tuple(said[domain, claim_id])) for domain, claim_id, claim in places])


def _rows(arguments: Sequence[Argument]) -> Iterator[tuple[object, ...]]:
    for each in arguments:
        near = each.nearest
        place = (near.document, near.source, near.similarity, each.evidence, str(each.stance or ""))
        for number, step in enumerate(each.rounds):
            yield (*place, number, step.text, step.feedback, step.aligned, step.dropped, number == len(each.rounds) - 1)
