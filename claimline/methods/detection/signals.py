"""What the detector's models make of each case, before anything is calibrated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from claimline.inference.models.classifier import PairClassifier
from claimline.labels import UNVERIFIED, VERDICTS
from claimline.methods.detection.inputs import pair_of
from claimline.methods.detection.lexical import Array, Lexical
from claimline.records import Case

_STEM_LETTERS = 5


@dataclass(frozen=True)
class Signals:
    """A row a case."""

    network: Array
    """The log-probability of each verdict."""
    lexical: Array
    relevance: Array
    """The network's log-odds that the evidence bears on the claim, its similarity, and the words that they share."""


def signals_of(cases: Sequence[Case], network: PairClassifier, lexical: Lexical) -> Signals:
    pairs = list(map(pair_of, cases))
    rows = np.array([[row[label] for label in (*VERDICTS, UNVERIFIED)] for row in network.classify(pairs, "detecting")])
    rows = np.maximum(rows, 1e-9)
    relevance = [
        np.log(rows[:, :-1].sum(axis=1) / rows[:, -1]),
        [max((sentence.similarity for sentence in case.sentences), default=0) for case in cases],
        [len(_stems(claim) & _stems(evidence)) / (len(_stems(claim)) + 1) for evidence, claim in pairs],
    ]
    return Signals(np.log(rows[:, :-1]), lexical.scores(pairs), np.column_stack(relevance))


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in re.findall(r"\w+", text) if word not in ENGLISH_STOP_WORDS}
