"""PolitiFact's six ratings, the five of a result, the verdicts, and the coarser labels of other corpora."""

from typing import Literal, get_args

SourceRating = Literal["true", "mostly-true", "half-true", "mostly-false", "false", "pants-on-fire"]

SOURCE_RATINGS: tuple[str, ...] = get_args(SourceRating)
RATINGS = SOURCE_RATINGS[:5]
VERDICTS = ("true", "half-true", "false")
UNVERIFIED = "unverified"
ALL_VERDICTS = (*VERDICTS, UNVERIFIED)

RATING_OF = {**{rating: rating for rating in RATINGS}, "pants-on-fire": "false"}
VERDICT_OF = {
    "true": "true",
    "mostly-true": "true",
    "half-true": "half-true",
    "mostly-false": "half-true",
    "false": "false",
    "pants-on-fire": "false",
}
ALLOWED_BY: dict[str, tuple[str, ...]] = {
    **{rating: (verdict,) for rating, verdict in VERDICT_OF.items()},
    "supported": ("true",),
    "misleading": ("half-true",),
    "refuted": ("false",),
    "unproven": (UNVERIFIED,),
    "partly-unproven": ("half-true", UNVERIFIED),
    "partly-refuted": ("half-true", "false"),
    "unsupported": ("half-true", "false", UNVERIFIED),
}
"""The verdicts that agree with each label of a corpus."""
# The half-truth paper's reasoning: what makes a half-truth neither entails nor contradicts it.
NLI_LABEL_OF = {"true": "entailment", "half-true": "neutral", "false": "contradiction"}
