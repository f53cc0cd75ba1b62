"""What every checker reads and returns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from claimline.labels import RATINGS
from claimline.methods.rating.argument import Argument


class Statement(NamedTuple):
    """One document's argument. A quotation has one sentence a line."""

    text: str
    aligned: bool = True
    similarity: float = 0.0
    stance: str = ""


@dataclass(frozen=True)
class Brief:
    claim: str
    statements: tuple[Statement, ...] = ()

    @classmethod
    def of(cls, claim: str, arguments: Iterable[Argument]) -> "Brief":
        kept = (each for each in arguments if not each.last.dropped)
        said = (
            Statement(each.last.text, each.last.aligned, each.nearest.similarity, str(each.stance or ""))
            for each in kept
        )
        return cls(claim, tuple(said))


class Examples(NamedTuple):
    briefs: Sequence[Brief]
    ratings: Sequence[str]

    @property
    def labels(self) -> list[int]:
        return [RATINGS.index(rating) for rating in self.ratings]

    def weights(self, *, balanced: bool) -> list[float]:
        """Of each claim, with a mean of 1."""
        counts = Counter(self.ratings)
        return [len(self.ratings) / len(counts) / counts[rating] if balanced else 1.0 for rating in self.ratings]


@dataclass(frozen=True)
class Rated:
    rating: str
    probabilities: dict[str, float]

    @classmethod
    def likeliest(cls, probabilities: Iterable[float]) -> "Rated":
        named = dict(zip(RATINGS, map(float, probabilities), strict=True))
        return cls(max(named, key=named.__getitem__), named)


class Checker(Protocol):
    def rate(self, briefs: Sequence[Brief]) -> list[Rated]: ...
