"""Between the tables of the graph and the records of the library."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import fields

import pandas as pd

from claimline import gates
from claimline.digests import subsample
from claimline.records import Case, Sentence
from claimline.tasks.stage import Stage

_SENTENCE = [field.name for field in fields(Sentence)]


def subsample_of(table: pd.DataFrame, size: int | None) -> pd.DataFrame:
    return table[table["id"].isin(subsample(table["id"], size))]


def read_cases(stage: Stage, path: str, serving: str) -> pd.DataFrame:
    """The claims that serve the checker or the detector, each with a `case` made of its sentences in `path`."""
    claims = stage.read("data/topics/claims.parquet")
    claims = claims[claims[f"for_{serving}"]]
    table = stage.read(path)
    table = table[table["id"].isin(claims["id"])]
    sentences = defaultdict(list)
    for claim_id, *values in table[["id", *_SENTENCE]].itertuples(index=False):
        sentences[claim_id].append(Sentence(*values))
    bearing = set(table.loc[table["bears"], "id"])
    pairs = zip(claims["id"], claims["claim"], strict=True)
    return claims.assign(case=[Case(claim, sentences[own], own in bearing) for own, claim in pairs])


def write_cases(stage: Stage, path: str, cases: Mapping[str, Case], *expectations: gates.Expectation) -> None:
    rows = [
        (claim_id, *(getattr(sentence, name) for name in _SENTENCE), case.bears)
        for claim_id, case in cases.items()
        for sentence in case.sentences
    ]
    table = pd.DataFrame(rows, columns=["id", *_SENTENCE, "bears"])
    table["sentences"] = table.groupby("id")["id"].transform("size")
    stage.write(
        path,
        table,
        gates.unique("id", "document", "position"),
        gates.filled("text"),
        gates.covers("bears", [True], "evidence bears on some claim"),
        *expectations,
    )


def to_learn_from(claims: pd.DataFrame, split: str) -> pd.DataFrame:
    """A split without the claims that a later split repeats."""
    return claims[(claims["split"] == split) & claims["fit_own"]]


def keys_of(*tables: pd.DataFrame) -> Iterable[str]:
    return (key for table in tables for key in table["key"])
