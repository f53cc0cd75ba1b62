"""The pooled checker's view of a claim with all its arguments together. Nothing here is learned."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from claimline.inference.models.encoder import Encoder, Vectors, normalised
from claimline.methods.rating.checkers.briefs import Brief
from claimline.methods.rating.checkers.cues import cue_counts, overlap, tokens_of
from claimline.records import Stance

_BRIEFS_AT_ONCE = 500
_HASHER = FeatureHasher(2**20, alternate_sign=False, dtype=np.float32)


@dataclass(frozen=True)
class Features:
    """Named blocks, each with a row a claim."""

    measures: dict[str, Vectors]
    embeddings: dict[str, Vectors]
    words: dict[str, sparse.csr_matrix]


def describe(briefs: Sequence[Brief], encoder: Encoder, wording: Encoder | None) -> Features:
    claims = [brief.claim for brief in briefs]
    said = ["\n".join(statement.text for statement in brief.statements) for brief in briefs]
    claim_tokens = list(map(tokens_of, claims))
    said_tokens = [Counter(tokens_of(text)) for text in said]
    measures: dict[str, Sequence[Sequence[float] | NDArray[np.floating]] | Vectors] = {
        "claim cues": [
            np.sqrt(cue_counts(text, Counter(tokens))) for text, tokens in zip(claims, claim_tokens, strict=True)
        ],
        "argument cues": [
            np.sqrt(cue_counts(text, tokens) / (tokens.total() + 20))
            for text, tokens in zip(said, said_tokens, strict=True)
        ],
        "overlap": list(map(overlap, claims, said)),
        "stances": list(map(_stances, briefs)),
    }
    if wording is not None:
        measures["claim wording"] = wording.embed(claims, "reading the claims")
    phrases = (Counter([*tokens, *map(" ".join, pairwise(tokens))]) for tokens in claim_tokens)
    return Features(
        {name: np.array(rows, dtype=np.float32) for name, rows in measures.items()},
        {"claim subject": (subjects := encoder.embed(claims)), "argument subject": _means(said, encoder, subjects)},
        {"claim words": _hashed(list(phrases)), "argument words": _hashed(said_tokens)},
    )


def _stances(brief: Brief) -> list[float]:
    judged = [statement.stance for statement in brief.statements if statement.stance]
    unaligned = sum(not statement.aligned for statement in brief.statements) / max(1, len(brief.statements))
    return [*(judged.count(stance) / max(1, len(judged)) for stance in Stance), unaligned]


def _means(texts: Sequence[str], encoder: Encoder, like: Vectors) -> Vectors:
    sums = np.zeros_like(like)
    for start in range(0, len(texts), _BRIEFS_AT_ONCE):
        numbered = enumerate(texts[start : start + _BRIEFS_AT_ONCE], start)
        if lines := [(row, line) for row, text in numbered for line in text.splitlines()]:
            np.add.at(sums, [row for row, _ in lines], encoder.embed([line for _, line in lines]))
    return normalised(sums)


def _hashed(counts: list[Counter[str]]) -> sparse.csr_matrix:
    rows = _HASHER.transform(counts)
    rows.data = 1 + np.log(rows.data)
    return rows
