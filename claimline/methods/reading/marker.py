"""The marker: which words of a claim the evidence does not show, by a linear model on the reader's vector for each.

One unsupported name barely moves the reader's answer for a whole sentence, but it shows in the vector of that name.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from claimline.inference.models.reader import WORD_OR_NUMBER
from claimline.methods.reading.readings import Dossier, Scope
from claimline.methods.reading.words import stems
from claimline.system.digests import fraction
from claimline.text.spelling import tidied

FOLDS = 5

_FILE = "marker.npy"
_LOOSENESS = 1e-3
_CUE_SCALE = 10


class Marked(NamedTuple):
    dossier: Dossier
    shown: str
    """The claim with only what its evidence shows: as it stands, as corrected, or less some words."""
    key: str


@dataclass(frozen=True)
class Marker:
    weights: NDArray[np.float32]
    """A row for each fold, fitted without that fold's claims, and a last one fitted on all."""

    @classmethod
    def load(cls, folder: Path) -> "Marker":
        return cls(np.load(folder / _FILE))

    def save(self, folder: Path) -> None:
        np.save(folder / _FILE, self.weights)

    def marked(self, dossier: Dossier, training_key: str | None = None) -> Dossier:
        """With its `doubts`. A training claim gets them from weights that have not learned from it."""
        if not dossier.readings:
            return dossier
        weights = self.weights[-1 if training_key is None else fold_of(training_key)]
        doubts = 1 / (1 + np.exp(-(_inputs(dossier) @ weights[:-1] + weights[-1])))
        return replace(dossier, doubts=tuple(zip(_words(dossier), doubts.round(4).tolist(), strict=True)))


def fold_of(key: str) -> int:
    return int(FOLDS * fraction(key))


def train_marker(claims: Sequence[Marked]) -> Marker:
    inputs = np.concatenate([_inputs(each.dossier) for each in claims])
    lost = np.concatenate([missing_from(each.shown, _words(each.dossier)) for each in claims])
    folds = np.array([fold_of(each.key) for each in claims for _ in _words(each.dossier)])
    middle, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    spread[-len(_cues("", claims[0].dossier)) :] = 1 / _CUE_SCALE
    inputs = (inputs - middle) / spread

    def fitted(rows: NDArray[np.bool]) -> NDArray[np.float32]:
        if len(set(lost[rows])) < 2:
            return np.zeros(inputs.shape[1] + 1, np.float32)
        model = LogisticRegression(C=_LOOSENESS, max_iter=200).fit(inputs[rows], lost[rows])
        weights = model.coef_[0] / spread
        return np.append(weights, model.intercept_[0] - weights @ middle).astype(np.float32)

    return Marker(np.array([fitted(folds != fold) for fold in range(FOLDS + 1)]))


def missing_from(text: str, words: Sequence[str]) -> NDArray[np.bool]:
    """Whether `text`, a changed copy of the sentence with these words, has lost each."""
    ours, theirs = ([word.casefold() for word in each] for each in (words, WORD_OR_NUMBER.findall(tidied(text))))
    lost = np.ones(len(ours), bool)
    for start, _, length in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        lost[start : start + length] = False
    return lost


def _words(dossier: Dossier) -> Sequence[str]:
    return dossier.of(Scope.WHOLE)[0].impression.words


def _inputs(dossier: Dossier) -> NDArray[np.float32]:
    states = dossier.of(Scope.WHOLE)[0].impression.word_states
    cues = np.array([_cues(word, dossier) for word in ("", *_words(dossier))], np.float32)[1:]
    return np.hstack([states.astype(np.float32), cues])


def _cues(word: str, dossier: Dossier) -> list[float]:
    """The reader had only a part of the documents, so it cannot know which words stand nowhere in them."""
    held, is_marked = stems(word), not word.islower()
    unread, unfound = bool(held & dossier.unread_stems), bool(held & dossier.unfound)
    support = dossier.of(Scope.WHOLE)[0].impression.supports
    return [
        bool(held),
        is_marked,
        unread,
        unfound,
        is_marked and unread,
        is_marked and unfound,
        np.log(support + 0.01) / 3,
    ]
