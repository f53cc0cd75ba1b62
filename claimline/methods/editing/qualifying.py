"""Corrections that add the missing half of a half-truth, in the evidence's own words: "..., but few are local"."""

import re
from collections.abc import Iterator

from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.methods.explaining.sway import ABOUT_THE_CHECK
from claimline.methods.reading.words import share_in, stems

_CONTRAST = re.compile(
    r'(?:^"?|[.,;-] ?"?)(?:but|however,|yet|actually,|in fact,|in reality,|still,|instead,|though|although) '
    r"|^[^,]{,40}\b(?:is|note|noting|remember|out) that ",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r"[;(]|[.!?](?: ?\"| [A-Z][a-z]|$)| - | ?--|"
    r", (?:which|who|and|but|though|although|according|with|so|while|because|since|as|even|\w+ing) "
)
_TAIL = re.compile(r"(?:[,:]|(?= (?:by|because|after|only|when|if|except|thanks|before|once|through) )) ")
_FRAGMENT = re.compile(r"(?:to|with|without|rather|not|only if|also) ")
_FEWEST_WORDS, _MOST_WORDS = 3, 25
_RESTATES = 0.6


def qualified(wrong: WrongClaim) -> Iterator[str]:
    start, claimed = re.sub(r"(?<!\.[A-Z])[.! ]+([\"”]?)\s*$", r"\1", wrong.claim), stems(wrong.claim)

    def is_news(clause: str) -> bool:
        fits = _FEWEST_WORDS <= len(clause.split()) <= _MOST_WORDS and not ABOUT_THE_CHECK.search(clause)
        return fits and share_in(stems(clause), wrong.claim) < _RESTATES

    for sentence in wrong.catches:
        opening, *contrasted = _CONTRAST.split(sentence)
        stands_apart = not contrasted and share_in(claimed, sentence) < _RESTATES
        for rest in [_within_a_sentence(sentence, wrong)] if stands_apart else contrasted:
            for clause in dict.fromkeys([_AFTERTHOUGHT.split(rest)[0].strip(" ,"), rest.rstrip(' ."')]):
                if is_news(clause) and not _FRAGMENT.match(clause):
                    yield f"{start}, but {clause}."
        # A sentence that first says what the claim says, and then goes on.
        for joint in _TAIL.finditer(opening):
            tail = opening[joint.start() :].rstrip(' ."')
            if len(stems(opening[: joint.start()]) & claimed) > 1 and is_news(tail):
                yield f"{start}{tail}."
                break


def _within_a_sentence(sentence: str, wrong: WrongClaim) -> str:
    first = "".join(re.findall(r"\w+", sentence)[:1])
    return sentence if first in wrong.names or first[1:] != first[1:].lower() else sentence[:1].lower() + sentence[1:]
