"""Evidence that gives the rating away. It is kept from training and scoring, and never filtered at `check`."""

import re

FACT_CHECKER_URL = (
    r"(?i)politifact|punditfact|fact[-_]?check|snopes|truthorfiction|fullfact\.org|leadstories|checkyourfact"
    r"|polygraph\.info|africacheck|hoax-slayer|truth-o-meter|pinocchio"
    # Copies of rated corpora, which a search for a claim's words finds with their labels.
    r"|github.*(?:fake|liar)|fake[-_]?news|liar[-_]?data"
)
_RULING = (
    r"pinocchios?\b|pants[- ](?:on[- ])?fire|\b(?:mostly|half|barely)[- ](?:true|false)\b|\bour ruling|\bwe rate\b"
    r"|\b(?:rate[sd]?|rating|ruled)\b[^.]{0,40}\b(?:true|false)\b"
    r"|\bverdict\W+(?:true|false)\b|\b(?:true|false)\W{0,2} (?:rating|ruling)"
)
QUOTED_RATING = rf"(?i)politi-?fact|punditfact|truth-o-meter|fact[- ]?check|snopes|{_RULING}"
MAX_REVIEW_SHARE = 0.5

_PHRASE_WORDS = 6
_FEWEST_PHRASES = 10
_QUOTATION = re.compile(r'"[^"]{1,1500}"|“[^“”]{1,1500}”')


class ReviewWording:
    """The fact-checker's own words. Partner newspapers reprint a review at addresses that do not give it away."""

    def __init__(self, review: str, claim: str) -> None:
        # A source that the review quotes, and a page that repeats the claim, are fair evidence.
        self._quoted = _phrases(claim).union(*map(_phrases, _QUOTATION.findall(review)))
        self._original = _phrases(review) - self._quoted

    def share_of(self, document: str) -> float:
        """How much of the document is the review, or of the review is in the document, whichever is more."""
        phrases = _phrases(document)
        return len(phrases & self._original) / max(_FEWEST_PHRASES, min(len(phrases), len(self._original)))


def leak_in(url: str, text: str, headings: str = "") -> str | None:
    """`headings` are the page's lines outside its prose. Only a ruling counts there, as menus name fact-checkers."""
    if re.search(FACT_CHECKER_URL, url):
        return "a fact-checker's own page"
    if re.search(QUOTED_RATING, text) or re.search(_RULING, headings, re.IGNORECASE):
        return "quotes a fact-checker or a rating"
    return None


def _phrases(text: str) -> set[tuple[str, ...]]:
    runs = (re.findall(r"\w+", part) for part in text.casefold().split("..."))
    return {phrase for words in runs for phrase in zip(*(words[at:] for at in range(_PHRASE_WORDS)), strict=False)}
