"""Between the tables of the graph and the records of the library."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields

import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.records import Case, Sentence
from claimline.system.digests import subsample
from claimline.tasks.support.stage import Stage

SENTENCE_FIELDS = [field.name for field in fields(Sentence)]
SENTENCES_AT_ONCE = 40_000
"""Many, because a gate has a fixed cost, and a model's batches are sorted by length within a part."""


def subsample_of(table: pd.DataFrame, size: int | None) -> pd.DataFrame:
    return table[table["id"].isin(subsample(table["id"], size))]


def read_cases(stage: Stage, path: str, serving: str) -> pd.DataFrame:
    """The claims that serve the checker or the detector, each with a `case` made of its sentences in `path`."""
    claims = stage.read("data/topics/claims.parquet")
    return with_cases(claims[claims[f"for_{serving}"]], stage.read(path))


def read_serving(stage: Stage, serving: str) -> pd.DataFrame:
    """Only what a row-wise stage needs of the claims that serve the checker or the detector."""
    claims = stage.read("data/topics/claims.parquet", ["id", "claim", "split", f"for_{serving}"])
    return claims[claims[f"for_{serving}"]]


def read_sentence_parts(stage: Stage, claims: pd.DataFrame, *paths: str) -> Iterator[pd.DataFrame]:
    """These claims' sentences in the tables, some at a time. A claim's first row has its text as `claim`."""
    texts = dict(zip(claims["id"].tolist(), claims["claim"].tolist(), strict=True))
    # A table at a time, so that new rows in one do not shift the parts of the next.
    for path in paths:
        for part in gathered(_rows_of(table, texts) for table in stage.read_parts(path, SENTENCES_AT_ONCE // 4)):
            yield part.join(part["id"].drop_duplicates().map(texts.get).rename("claim"))


def cases_by_view(part: pd.DataFrame) -> pd.DataFrame:
    """The `train_domain`, `id` and `case` of each claim in such a part."""
    texts = part.drop_duplicates("id").set_index("id")["claim"].to_dict()
    views = part.groupby("train_domain", sort=False) if "train_domain" in part else [(ALL_DOMAINS, part)]
    rows = [(domain, *each) for domain, view in views for each in _cases_in(view, texts).items()]
    return pd.DataFrame(rows, columns=["train_domain", "id", "case"])


def gathered(tables: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Small tables of sentences, joined into parts of full size."""
    waiting: list[pd.DataFrame] = []
    for table in filter(len, tables):
        waiting.append(table)
        if sum(map(len, waiting)) >= SENTENCES_AT_ONCE:
            yield pd.concat(waiting, ignore_index=True)
            waiting = []
    if waiting:
        yield pd.concat(waiting, ignore_index=True)


def with_cases(claims: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    pairs = list(zip(claims["id"].tolist(), claims["claim"].tolist(), strict=True))
    texts = dict(pairs)
    cases = _cases_in(_rows_of(table, texts), texts)
    return claims.assign(case=[cases.get(claim_id) or Case(claim, [], False) for claim_id, claim in pairs])


def to_learn_from(claims: pd.DataFrame, split: str) -> pd.DataFrame:
    """A split without the claims that a later split repeats."""
    return claims[(claims["split"] == split) & claims["fit_own"]]


def keys_of(*tables: pd.DataFrame) -> Iterable[str]:
    return (key for table in tables for key in table["key"])


def _rows_of(table: pd.DataFrame, claims: Mapping[str, str]) -> pd.DataFrame:
    """`isin` would convert all the claims' ids again for each part."""
    return table.loc[[claim_id in claims for claim_id in table["id"].tolist()]]


def _cases_in(table: pd.DataFrame, claims: Mapping[str, str]) -> dict[str, Case]:
    cases: dict[str, Case] = {}
    for claim_id, bears, *values in zip(
        *(table[name].tolist() for name in ("id", "bears", *SENTENCE_FIELDS)), strict=True
    ):
        if claim_id not in cases:
            cases[claim_id] = Case(claims[claim_id], [], bears)
        cases[claim_id].sentences.append(Sentence(*values))
    return cases
