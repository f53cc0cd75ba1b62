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
    return with_cases(claims[claims[f"for_{serving}"]], stage.read(path))


def with_cases(claims: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    table = table[table["id"].isin(claims["id"])]
    sentences = defaultdict(list)
    for claim_id, *values in zip(*(table[name].tolist() for name in ("id", *_SENTENCE)), strict=True):
        sentences[claim_id].append(Sentence(*values))
    bearing = set(table.loc[table["bears"], "id"])
    pairs = zip(claims["id"], claims["claim"], strict=True)
    return claims.assign(case=[Case(claim, sentences[own], own in bearing) for own, claim in pairs])


def sentence_table(cases: Mapping[str, Case]) -> pd.DataFrame:
    rows = [
        (claim_id, *(getattr(sentence, name) for name in _SENTENCE), case.bears, len(case.sentences))
        for claim_id, case in cases.items()
        for sentence in case.sentences
    ]
    return pd.DataFrame(rows, columns=["id", *_SENTENCE, "bears", "sentences"])


def write_sentences(stage: Stage, path: str, table: pd.DataFrame, *expectations: gates.Expectation) -> None:
    stage.write(
        path,
        table,
        gates.unique(*(["train_domain"] if "train_domain" in table else []), "id", "document", "position"),
        gates.filled("text"),
        gates.covers("bears", [True], "evidence bears on some claim"),
        *expectations,
    )


def to_learn_from(claims: pd.DataFrame, split: str) -> pd.DataFrame:
    """A split without the claims that a later split repeats."""
    return claims[(claims["split"] == split) & claims["fit_own"]]


def keys_of(*tables: pd.DataFrame) -> Iterable[str]:
    return (key for table in tables for key in table["key"])
