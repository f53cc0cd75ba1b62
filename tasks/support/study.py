"""What the stages that compare systems share."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from claimline.corpora.support.domains import folder_of
from claimline.evaluation.predictions import rating_rows
from claimline.labels import RATINGS
from claimline.methods.rating.checkers.briefs import Checker
from claimline.methods.rating.checkers.kinds import CheckerKind
from claimline.tasks.support import gates
from claimline.tasks.support.checkers import examples_of
from claimline.tasks.support.code import STORE
from claimline.tasks.support.rounds import with_briefs
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.views import with_own_cases

Scoring = Callable[[Checker, pd.DataFrame, str], list[pd.DataFrame]]


def read_sample(stage: Stage) -> pd.DataFrame:
    return with_own_cases(*(stage.read(f"data/study/sample/{name}.parquet") for name in ("claims", "sentences")))


def argued_by(stage: Stage, sample: pd.DataFrame, arguer: str, *, refined: bool = True) -> pd.DataFrame:
    return with_briefs(sample, stage.read(f"data/study/arguments/{arguer}.parquet"), refined=refined)


def has_larger_llm(stage: Stage) -> bool:
    return stage.value("models.larger_llm") is not None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    (staging := STORE / "staging").mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=staging) as folder:
        yield Path(folder)


def train_and_score(kind: CheckerKind, views: pd.DataFrame, system: str, score: Scoring) -> list[pd.DataFrame]:
    """Domain by domain. No checker outlives its scoring, since two large ones do not fit in memory."""
    tables = []
    for domain, view in views.groupby("train_domain"):
        with scratch_folder() as folder:
            name = f"{system} checker, {folder_of(str(domain))}"
            kind.train(examples_of(view, "train"), examples_of(view, "validation"), folder, name)
            gc.collect()
            tables += score(kind.load(folder), view, system)
        gc.collect()
    return tables


def scored(checker: Checker, view: pd.DataFrame, system: str, split: str = "test") -> pd.DataFrame:
    rows = view[view["split"] == split]
    return rating_rows(rows, system, checker.rate(list(rows["brief"])))


def write_ratings(stage: Stage, path: str, tables: list[pd.DataFrame]) -> None:
    once = gates.unique("id", "system", "train_domain", "test_domain")
    stage.write(path, pd.concat(tables, ignore_index=True), once, gates.among("predicted", RATINGS))
