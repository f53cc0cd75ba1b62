import re

from claimline.checking.pipeline import Batch
from claimline.checking.results import Side
from claimline.text.language import foreign_language

_WORD = re.compile(r"[^\W\d_]+")
_LETTERS_OF_PROSE = 20


def verdict(batch: Batch) -> list[str]:
    return [finding.verdict for finding in batch.findings]


def probabilities(batch: Batch) -> list[dict[str, float]]:
    return [{name: round(value, 4) for name, value in each.probabilities.items()} for each in batch.findings]


def needs_review(batch: Batch) -> list[bool]:
    return [
        account.finding.needs_review or any(_is_foreign(cited.line.sentence.text) for cited in account.deciding)
        for account in batch.accounts
    ]


def disagreement(batch: Batch) -> list[list[Side]]:
    return [[Side(source=source, verdict=side) for source, side in each.disagreement] for each in batch.findings]


def _is_foreign(passage: str) -> bool:
    """A row of names and figures has no language."""
    letters = sum(len(word) for word in _WORD.findall(passage) if not word[0].isupper())
    return letters >= _LETTERS_OF_PROSE and foreign_language(passage) is not None
