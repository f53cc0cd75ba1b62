"""The missing half of a half-truth, where the evidence itself sets it against the claim: "..., but few are local"."""

import re
from collections.abc import Iterator

from claimline.methods.editing.differences import share_found, words
from claimline.records import Case
from claimline.text.spelling import tidied

_CONTRAST = re.compile(
    r'(?:^"?|[.,;-] ?"?)(?:but|however,|yet|actually,|in fact,|in reality,|still,|instead,|though|although) ',
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r"[;:(]|[.!?](?: ?\"| [A-Z][a-z]|$)| - | ?--|"
    r", (?:which|who|and|but|though|although|according|with|so|while|because|since|as|even|\w+ing) "
)
_ABOUT_THE_CHECK = re.compile(
    r"\b(?:we|our|us|you|statements?|claims?|rating|ruling|politifact|point|context|true|false|accurate|ad|"
    r"I|comments?|omits|ignores?|overs[th]\w+|exaggerat\w+|mislead\w+)\b",
    re.IGNORECASE,
)
_FRAGMENT = re.compile(r"(?:to|with|without|rather|not|only if|also) ")
_FEWEST_WORDS, _MOST_WORDS = 5, 18
_RESTATES = 0.7


def qualified(case: Case) -> Iterator[str]:
    """The claim with each clause that could qualify it, from the sentence most like it first."""
    start = re.sub(r"[.! ]+([\"”]?)\s*$", r"\1", case.claim)
    for sentence in sorted(case.sentences, key=lambda each: -each.similarity):
        for rest in _CONTRAST.split(tidied(sentence.text))[1:]:
            clause = _AFTERTHOUGHT.split(rest)[0].strip(" ,")
            is_news = share_found(clause, case.claim) < _RESTATES and not _ABOUT_THE_CHECK.search(clause)
            if is_news and not _FRAGMENT.match(clause) and _FEWEST_WORDS <= len(words(clause)) <= _MOST_WORDS:
                yield f"{start}, but {clause}."
