"""What the judge is told of a dossier. Nothing here counts documents, so idle ones and copies change nothing."""

import math
import re
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from claimline.inference.models.reader import Impression
from claimline.labels import UNVERIFIED
from claimline.methods.reading.parts import subject_of
from claimline.methods.reading.periods import Period
from claimline.methods.reading.readings import Dossier, Scope
from claimline.methods.reading.words import NEGATION, share_in, stems, wordy

READ = "reading: "
"""Opens the name of each measure that is the reader's own."""
SUPPORT, DOUBT = f"{READ}support", f"{READ}doubt"

_NOTE_WORDS, _LONG_WORDS = 300, 150
_LEAST_SUPPORT, _PLAINLY_REFUTED = 0.1, 0.9
_MOSTLY_UNSHOWN = 1 / 3
"""A mean doubt. Words such as "the" are seldom doubted, and are half of a claim."""
_FLOOR = 1e-3
_DEBUNKS = re.compile(
    r"\b(?:false\w*|fake|hoax|no (?:evidence|record|proof|mention|such|report)|not true|den(?:y|ied|ies)|satir\w+"
    r"|fabricat\w+|debunk\w+|doctored|myth|never|misleading|altered)\b",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"(?<=\w )[A-Z]\w+")
CONTRAST = re.compile(r"\b(?:but|however|although|though|yet|only|except|despite|because|while)\b", re.IGNORECASE)


def support_of(dossier: Dossier) -> float:
    """The reader's probability that the evidence shows the claim, hearsay apart."""
    whole, shown = dossier.of(Scope.WHOLE), dossier.of(Scope.SHOWN)
    if not dossier.evidence.shown.lines:
        return 0.0
    direct = min(each.impression.supports for each in (*whole, *shown))
    return max([direct, *(each.impression.supports for each in dossier.of(Scope.RESTATED))])


def measures_of(dossier: Dossier) -> dict[str, float]:
    """Of a dossier that has readings."""
    (whole,) = _impressions(dossier, Scope.WHOLE)
    support, sums, text = support_of(dossier), dossier.sums, dossier.evidence.text
    refutation = min(each.refutes for each in (whole, *_impressions(dossier, Scope.RESTATED)))
    passages = _impressions(dossier, Scope.PASSAGE) or [whole._replace(supports=support)]
    parts = _impressions(dossier, Scope.PART)
    most_for, most_against = max(each.supports for each in passages), max(each.refutes for each in passages)
    chances = {
        "support": support,
        "refutation": refutation,
        "silence": max(0, 1 - support - refutation),
        "support by one passage": most_for,
        "refutation by one passage": most_against,
        "support for the weakest part": min((each.supports for each in parts), default=support),
        "support for the strongest part": max((each.supports for each in parts), default=support),
        "refutation of a part": max((each.refutes for each in parts), default=refutation),
    }
    claimed, computed = max(1, sums.claimed), bool(sums.note or sums.restated)
    is_alone = len({each.place[0] for each in dossier.evidence.lines}) == 1
    return {
        **{f"{READ}{name}": chance for name, chance in chances.items()},
        **{f"{READ}{name}, log-odds": _log_odds(chance) / 4 for name, chance in chances.items()},
        **_doubts(dossier),
        "passages on both sides": min(most_for, most_against),
        "hearsay": float(dossier.evidence.shown != dossier.evidence),
        "support that is only hearsay": max(0, whole.supports - support),
        "figures borne out": sums.borne_out / claimed,
        "figures in conflict": sums.conflicting / claimed,
        "figures missing": (sums.claimed - sums.borne_out - sums.conflicting) / claimed,
        "a wrong unit or sign": float(sums.wrong_unit),
        "nothing but hearsay": float(not dossier.evidence.shown.lines),
        "about something else": float(_lacks_the_subject(dossier)),
        "a worked sum agrees": sums.worked,
        "names missing": 1 - dossier.named,
        "words missing": 1 - share_in(wordy(stems(dossier.claim)), text),
        "words missing from the deciding lines": 1 - _deciding_share(dossier),
        "words found nowhere": len(wordy(dossier.unfound)) / max(1, len(stems(dossier.claim))),
        "a name found nowhere": float(bool(dossier.unfound & stems(" ".join(_CAPITALISED.findall(dossier.claim))))),
        "a figure found nowhere": float(bool(dossier.unfound - wordy(dossier.unfound)) and not computed),
        "a figure was worked out": float(computed),
        "similarity": max(each.sentence.similarity for each in dossier.evidence.lines),
        "a contrast": float(any(CONTRAST.search(each.read) for each in dossier.evidence.deciding)),
        "one document": float(is_alone),
        "one short document": float(is_alone and dossier.words <= _NOTE_WORDS and not dossier.evidence.lines[0].title),
        "length of the evidence": math.log(1 + len(text.split())) / 3,
        "a long document": 2 * float(expit((dossier.words - _LONG_WORDS) / _LONG_WORDS * 5)),
        **_denials(dossier.claim, dossier.evidence.shown.text),
    }


def cannot_be_true(measures: Mapping[str, float]) -> bool:
    return measures["a wrong unit or sign"] > 0 or measures["a worked sum agrees"] < 0


def lacks_support(measures: Mapping[str, float]) -> bool:
    """Whether the reader finds the claim refuted, and no passage for it."""
    support = max(measures[f"{SUPPORT}{way}"] for way in ("", " by one passage", " for the weakest part"))
    return support < _LEAST_SUPPORT and measures[f"{READ}refutation"] > 0.5


def instead_of_half_true(measures: Mapping[str, float]) -> str | None:
    """The verdict of a claim with no true half: nothing supports it, and it is refuted or mostly unshown."""
    if max(measures[f"{SUPPORT}{way}"] for way in ("", " by one passage", " for the strongest part")) >= _LEAST_SUPPORT:
        return None
    if measures[f"{READ}refutation"] >= _PLAINLY_REFUTED:
        return "false"
    return UNVERIFIED if measures[f"{DOUBT} of all words"] >= _MOSTLY_UNSHOWN else None


def is_about_something_else(measures: Mapping[str, float]) -> bool:
    return measures["about something else"] > 0


def _lacks_the_subject(dossier: Dossier) -> bool:
    """Whether long documents that do not support the claim have no word of its subject, or lack its figure's year."""
    if dossier.words < _LONG_WORDS or support_of(dossier) >= _LEAST_SUPPORT:
        return False
    subject, period = wordy(stems(subject_of(dossier.claim))), Period.of(dossier.claim)
    years = set(map(str, period.years)) if period.recurs else set()
    return any(needed and needed <= dossier.unfound for needed in (subject, years))


def is_one_note(measures: Mapping[str, float]) -> bool:
    return measures["one short document"] > 0


def has_only_hearsay(measures: Mapping[str, float]) -> bool:
    return measures["nothing but hearsay"] > 0


def state_of(dossier: Dossier) -> NDArray[np.float16]:
    """The reader's own vector, which holds more than its three probabilities."""
    return _impressions(dossier, Scope.WHOLE)[0].state


def _doubts(dossier: Dossier) -> dict[str, float]:
    doubts = sorted((doubt for _, doubt in dossier.doubts), reverse=True) or [0.0]
    return {
        f"{DOUBT} of one word, log-odds": _log_odds(doubts[0]) / 2,
        f"{DOUBT} of three words": float(np.mean(doubts[:3])),
        f"{DOUBT} of all words": float(np.mean(doubts)),
    }


def _denials(claim: str, text: str) -> dict[str, float]:
    """The reader often takes "No. The photo is a fake." for silence."""
    return {
        "an answer is no": 2.0 * bool(re.search(r"\? No\b", text)),
        "an answer is yes": 2.0 * bool(re.search(r"\? Yes\b", text)),
        "the evidence calls something false": 2.0 * bool(_DEBUNKS.search(text) and not _DEBUNKS.search(claim)),
        "only the evidence has a negation": float(bool(NEGATION.search(text) and not NEGATION.search(claim))),
    }


def _impressions(dossier: Dossier, scope: Scope) -> list[Impression]:
    return [each.impression for each in dossier.of(scope)]


def _deciding_share(dossier: Dossier) -> float:
    texts: Iterable[str] = (f"{each.title} {each.read}" for each in dossier.evidence.deciding)
    return share_in(wordy(stems(dossier.claim)), " ".join(texts))


def _log_odds(chance: float) -> float:
    return math.log((chance + _FLOOR) / (1 - chance + _FLOOR))
