"""Counts of words and marks that mean the same on any topic, so that what is learned of them carries to a new one."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_WORDS = {
    "denial": r"false\w*|lie[sd]?|lying|liar|myths?|debunk\w*|mislead\w*|wrong\w*|hoax\w*|fake|untrue|bogus|baseless"
    r"|unfounded|inaccurate|distort\w*|exaggerat\w*|conspirac\w*|rumou?rs?|den(?:y|ied|ies)",
    "allegation": r"claim\w*|alleg\w*|accus\w*|assert\w*|suggest\w*|insist\w*|argu\w+|warn\w*",
    "campaign": r"ads?|attack\w*|campaign\w*|mailer|opponent|candidate|race|challenger|committee",
    "source": r"according|reports?|stud(?:y|ies)|data|statistics|survey|census|found|figures|estimat\w+|analysis"
    r"|research\w*|rank\w*",
    "quantity": r"percent\w*|average|rates?|median|per|half|third|quarter|nearly|about|almost|roughly|approximately",
    "comparison": r"than|highest|lowest|higher|lower|largest|most|more|less|fewer|since|compared",
    "prospect": r"will|would|could|wants?|plans?|propos\w+",
    "absolute": r"all|every\w*|never|no|none|nothing|always|any\w*|not|only|ever",
    "record": r"vot(?:ed|es|ing)|support\w*|oppos\w*|bill|law|legislation",
    "person": r"he|she|his|her|him",
    "addressee": r"you|your",
    "speakers": r"we|our|us",
    "speaker": r"i|my|me",
    "others": r"they|them|their",
    "cause": r"because|caus\w+|result\w*|cost\w*|kill\w*|forc\w+|creat\w+",
    "negation": r"not|no|never|t",
    "speech": r"said|says|told|tweet\w*|wrote",
    "virality": r"facebook|viral|meme|posts?|email|blog\w*|photo|video",
    "contrast": r"but|however|actually|although|though|despite",
    "number": r"0",
    "percentage": r"%",
    "money": r"\$",
    "quotation": r'["“]',
    "question": r"\?",
    "exclamation": r"!",
    "aside": r"\(",
}
_SHAPES = [re.compile(r"\b(?:19|20)\d\d\b"), re.compile(r"[a-z] [A-Z][a-z]")]
_TOKEN = re.compile(r"\w+|[^\w\s]")
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")


def tokens_of(text: str) -> list[str]:
    """Words and marks in lower case, with every number as 0."""
    return _TOKEN.findall(_NUMBER.sub("0", text.lower()))


def cue_counts(text: str, tokens: Counter[str]) -> NDArray[np.float64]:
    counts = [0] * len(_WORDS)
    for token, count in tokens.items():
        for cue in _cues_of(token):
            counts[cue] += count
    return np.array([*counts, *(len(shape.findall(text)) for shape in _SHAPES)], dtype=float)


def overlap(claim: str, evidence: str) -> list[float]:
    """How much of the claim's words, phrases and numbers the evidence repeats."""
    words = re.findall(r"\w+", claim.lower())
    found = " {} ".format(" ".join(re.findall(r"\w+", evidence.lower())))
    phrases = ({" ".join(words[at : at + size]) for at in range(len(words) - size + 1)} for size in (1, 2, 4))
    shares = [sum(f" {phrase} " in found for phrase in group) / max(1, len(group)) for group in phrases]
    numbers = set(_NUMBER.findall(claim))
    lacking = numbers - set(_NUMBER.findall(evidence))
    return [*shares, (len(numbers) - len(lacking)) / max(1, len(numbers)), bool(lacking), np.log1p(len(words))]


@lru_cache(maxsize=200_000)
def _cues_of(token: str) -> tuple[int, ...]:
    return tuple(cue for cue, pattern in enumerate(_WORDS.values()) if re.fullmatch(pattern, token))
