"""A champion's whole check, with its fast path and without. Agreement is on the verdict."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from benchmarks import texts
from benchmarks.cases.setup import Setup
from benchmarks.champion import Champion
from benchmarks.contest import Case, Run, Timed, Unavailable, share_equal
from benchmarks.json_process import JsonProcess
from claimline.checking.results import COMPUTED
from claimline.methods.reading.readings import Question
from claimline.records import Document

CLAIMS = 16
"""As many as `check` takes in its first batch."""

# False, so that the models which correct a claim are loaded too.
_WARM_UP = Question(
    "The stadium renovation will create 9,000 jobs.",
    [Document("report", "The stadium renovation will create 4,000 jobs. Most of these jobs are temporary.")],
)


def case(setup: Setup) -> Case:
    if not setup.champion:
        raise Unavailable("it needs a registered model; name a workspace with --workspace")
    checking = partial(_checking, setup.champion, setup.scratch / "check.log")
    return Case(
        model=setup.champion.name,
        unit="claims",
        items=texts.questions()[: setup.count(CLAIMS)],
        warm_up=[_WARM_UP],
        ours=partial(checking, "on"),
        peers={"claimline float32": partial(checking, "off")},
        agreement=share_equal,
    )


@contextmanager
def _checking(champion: Champion, log: Path, fast_path: str) -> Iterator[Run]:
    """In a process of its own, since a version answers with the code that it carries."""
    # -B keeps compiled files out of the registry, and -P this checkout from the front of the import path.
    command = [sys.executable, "-B", "-P", "-m", "benchmarks.check_worker", champion.manifest_file, champion.version]
    process = JsonProcess(command, log, {"CLAIMLINE_FAST_PATH": fast_path}, first_on_path=[champion.code])
    fields = [name for name in champion.manifest.fields if name in COMPUTED]

    def run(questions: list[Question], _: int) -> Timed:
        claims = [each.claim for each in questions]
        documents = [[(document.source, document.text) for document in each.documents] for each in questions]
        dates = [each.date and each.date.isoformat() for each in questions]
        return Timed(*process.call("check", claims, documents, fields, dates))

    with closing(process):
        yield run
