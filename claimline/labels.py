"""PolitiFact's six ratings, the checker's five, and the detector's three verdicts."""

from typing import Literal, get_args

SourceRating = Literal["true", "mostly-true", "half-true", "mostly-false", "false", "pants-on-fire"]

SOURCE_RATINGS: tuple[str, ...] = get_args(SourceRating)
RATINGS = SOURCE_RATINGS[:5]
VERDICTS = ("true", "half-true", "false")
UNVERIFIED = "unverified"

RATING_OF = {**{rating: rating for rating in RATINGS}, "pants-on-fire": "false"}
VERDICT_OF = {
    "true": "true",
    "mostly-true": "true",
    "half-true": "half-true",
    "mostly-false": "half-true",
    "false": "false",
    "pants-on-fire": "false",
}
# The half-truth paper's reasoning: what makes a half-truth neither entails nor contradicts it.
NLI_LABEL_OF = {"true": "entailment", "half-true": "neutral", "false": "contradiction"}
