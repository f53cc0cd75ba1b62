"""Train the registered detector: a tuned network and a lexical model, then their calibration."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.classifier_tuning import Example, certain, tune_classifier
from claimline.labels import UNVERIFIED, VERDICT_OF, VERDICTS
from claimline.methods.detection.calibration import Calibration, blended, fit_blend, fit_relevance, sure_threshold
from claimline.methods.detection.inputs import pair_of, plain_pair
from claimline.methods.detection.lessons import lesson_pairs
from claimline.methods.detection.lexical import Lexical
from claimline.methods.detection.settings import DetectorSettings
from claimline.methods.detection.signals import signals_of
from claimline.records import Case

# The paper's own reasoning: what makes a half-truth neither entails nor contradicts it.
NLI_LABEL_OF = {"true": "entailment", "half-true": "neutral", "false": "contradiction"}

_LABELS = NLI_LABEL_OF | {UNVERIFIED: "neutral"}
# The six ratings are a scale, so one that borders on another verdict shares its target with it.
_TARGETS = {
    "true": (0.94, 0.05, 0.01),
    "mostly-true": (0.8, 0.19, 0.01),
    "half-true": (0.15, 0.8, 0.05),
    "mostly-false": (0.03, 0.75, 0.22),
    "false": (0.02, 0.13, 0.85),
    "pants-on-fire": (0.01, 0.04, 0.95),
}


class Rated(NamedTuple):
    cases: Sequence[Case]
    ratings: Sequence[str]
    """Of the six."""


def tune_network(
    base: PairClassifier, claims: Rated, mismatched: Sequence[Case], settings: DetectorSettings, folder: Path
) -> list[float]:
    """`mismatched` cases hold another claim's evidence."""
    examples: list[Example] = [(pair_of(case), (*_TARGETS[rating], 0.0)) for case, rating in zip(*claims, strict=True)]
    examples += [(pair_of(case), certain(UNVERIFIED, list(_LABELS))) for case in mismatched]
    for taught in lesson_pairs(settings.lessons, settings.seed):
        examples.append((plain_pair(taught.evidence, taught.claim), certain(taught.verdict, list(_LABELS))))
    return tune_classifier(base, examples, _LABELS, settings, folder, "detector", pull_back=settings.pull_back)


def fit_lexical(claims: Rated, folder: Path) -> None:
    Lexical.fit(list(map(pair_of, claims.cases)), [_TARGETS[rating] for rating in claims.ratings]).save(folder)


def calibrate(network: PairClassifier, claims: Rated, mismatched: Sequence[Case], settings: DetectorSettings) -> None:
    """On validation claims. Evidence that the retriever turns away never reaches the test of relevance."""
    lexical, passed = Lexical.load(network.folder), [case for case in mismatched if case.bears]
    signals = signals_of(claims.cases, network, lexical)
    gold = [VERDICTS.index(VERDICT_OF[rating]) for rating in claims.ratings]
    blend = fit_blend(signals, gold)

    retrieved = np.array([case.bears for case in claims.cases])
    others = signals_of(passed, network, lexical).relevance if passed else signals.relevance[:0]
    spare = int(settings.unverified_share * len(gold)) - int((~retrieved).sum())
    relevance, bears_from = fit_relevance(signals.relevance[retrieved], others, spare)

    bears = retrieved & (signals.relevance @ relevance >= bears_from)
    probabilities = np.exp(blended(signals, blend))
    right = probabilities.argmax(axis=1) == gold
    sure_from = sure_threshold(probabilities.max(axis=1)[bears], right[bears], settings.sure_accuracy)
    Calibration(blend=blend, relevance=relevance, bears_from=bears_from, sure_from=sure_from).save(network.folder)
