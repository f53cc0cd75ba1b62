"""Results as schema.org ClaimReview, in JSON-LD."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from claimline.labels import SOURCE_RATINGS, VERDICT_OF
from claimline.serving.reviews.records import Checked

MEDIA_TYPE = "application/ld+json"

_VALUES = {rating: value for value, rating in enumerate(reversed(SOURCE_RATINGS), 1)}
_MADE_BY_A_MODEL = "https://schema.org/TrainedAlgorithmicMediaDigitalSource"
# JSON-LD is pasted into a <script> element, which a claim must not be able to close.
_SAFE_IN_HTML = str.maketrans({sign: f"\\u{ord(sign):04x}" for sign in "<>&"})


def json_ld(claims: Iterable[Checked], *, reviewed_only: bool, author: str | None) -> Iterator[str]:
    """One document, in pieces. A row that could not be checked has no verdict, and is left out."""
    wanted = (each for each in claims if not each.result["error"] and (each.review or not reviewed_only))
    yield '{"@context": "https://schema.org", "@graph": ['
    for number, checked in enumerate(wanted):
        yield ("," if number else "") + "\n" + json.dumps(_claim_review(checked, author)).translate(_SAFE_IN_HTML)
    yield "\n]}\n"


def _claim_review(checked: Checked, author: str | None) -> dict[str, Any]:
    result, review = checked.result, checked.review
    return {
        "@type": "ClaimReview",
        "identifier": result["id"],
        "claimReviewed": result["claim"],
        "itemReviewed": {"@type": "Claim", "text": result["claim"]},
        "reviewRating": _rating(checked),
        "datePublished": review.date if review else checked.time[:10],
        "creativeWorkStatus": "Reviewed" if review else "Automatic",
        **({} if review else {"digitalSourceType": _MADE_BY_A_MODEL}),
        **({"author": {"@type": "Organization", "name": author}} if author else {}),
        "citation": [
            {"@type": "Quotation", "text": each["text"], "isPartOf": {"@type": "CreativeWork", "name": each["source"]}}
            for each in result["evidence"]
        ],
    }


def _rating(checked: Checked) -> dict[str, Any]:
    rating = checked.review.rating if checked.review else str(checked.result["verdict"])
    name = rating.replace("-", " ").capitalize()
    scale = {"ratingValue": _VALUES[rating], "worstRating": 1, "bestRating": len(_VALUES)} if rating in _VALUES else {}
    automatic = f"Automatic verdict of the model {checked.result['model']}. No person has reviewed it."
    # The reason is the model's, so it does not explain another rating that a person gave.
    agrees = VERDICT_OF.get(rating, rating) == checked.result["verdict"]
    origin, reason = "Rated by a person." if checked.review else automatic, checked.result["reason"]
    return {
        "@type": "Rating",
        **scale,
        # The name is all that many readers of ClaimReview show.
        "alternateName": name if checked.review else f"{name} (automatic)",
        "ratingExplanation": f"{origin} The model's reason: {reason}" if agrees and reason else origin,
    }
