"""Evidence that gives the rating away. It is kept from training and scoring, and never filtered at `check`."""

import re

FACT_CHECKER_URL = (
    r"(?i)politifact|punditfact|fact[-_]?check|snopes|truthorfiction|fullfact\.org|leadstories|checkyourfact"
    r"|polygraph\.info|africacheck|hoax-slayer|truth-o-meter|pinocchio"
    # Copies of rated corpora, which a search for a claim's words finds with their labels.
    r"|github.*(?:fake|liar)|fake[-_]?news|liar[-_]?data"
)
_CLAIM = r"\b(?:claim|statement|assertion|remark|comment|post|tweet|rumou?r)s?\b"
# The word as a rating, and not before a noun, as in "the true number". A headline's may run on into its text.
_VALUE = (
    r"\b(?:(?-i:True|False|TRUE|FALSE)\b|(?:true|false)\b(?!-\w)"
    r"(?!\s+(?!(?:a[st]|after|(?:al)?though|and|because|but|by|for|[io]n|or|since|when|with)\b)(?-i:[a-z])))"
)
_OBJECT = r"(?:(?!\b(?:is|are|was|were|be)\b)[^.?!]){0,50}"
_RULINGS = (
    r"pinocchios\b|(?:one|two|three|four|[1-4]|bottomless|upside-down)[- ]pinocchio|pinocchio test",
    r"pants[- ](?:on[- ])?fire",
    r"(?:(?!(?-i:mostly true)\s+(?:for|of|among)\b)mostly|half|barely)[- ]['\"“\u2018]?(?:true|false)\b",
    r"our ruling(?!\s+(?:class|part[yi]|elite|coalition|famil))",
    r"we rated?\b(?: (?:his|her)\b|[^.]{0,25}(?:\.\.\.|…))",
    rf"we rated?\b.{{0,80}}(?:{_CLAIM}|{_VALUE}|misleading|unproven|incorrect)",
    rf"(?<!-)(?:rated|ruled)\b{_OBJECT}{_VALUE}",
    # These are mostly nouns, as in "the jobless rate". The verb has a claim as its object, or "as", or no object.
    rf"rat(?:es?|ing) (?:(?:it|this|that|them)\b{_OBJECT}|(?:[^.]{{0,50}}\bas |an? )?\W?){_VALUE}",
    rf"rat(?:e[sd]?|ing) (?:an?|the|this|that|his|her|their|[\w ]{{1,25}}['\u2019]s?) (?:\w+ )?{_CLAIM}"
    rf"(?:{_OBJECT}|[^.]{{0,120}}(?:\bas|[\"”]) \W?){_VALUE}",
    rf"(?:rating|ruling|verdict)(?:\W+| (?:is|was|of|to|at|remains|\w+ than) \W?|:[^.]{{0,30}}){_VALUE}",
    r"(?:false\W{0,2}|(?-i:True|TRUE)\W{0,2}|true[^\w\s]{1,2}) (?:rating|ruling)",
)
_RULING = rf"\b(?:{'|'.join(_RULINGS)})"
_FACT_CHECKER = r"politi-?fact|punditfact|truth-o-meter|snopes|fact(?:-?check| check(?:er|ing))"
# Screening sees a text with its spaces collapsed, and the gate sees it as it is. So more space may never add a match.
QUOTED_RATING = rf"(?i){_FACT_CHECKER}|\bfact(?<!\bin\sfact)(?<!\s\sfact) check|{_RULING}"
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
