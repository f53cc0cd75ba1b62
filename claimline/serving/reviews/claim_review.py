"""Results as schema.org ClaimReview, in JSON-LD."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from claimline.checking.results import Evidence, deciding_evidence
from claimline.labels import SOURCE_RATINGS
from claimline.records import Document
from claimline.serving.reviews.records import Checked

MEDIA_TYPE = "application/ld+json"

_VALUES = {rating: value for value, rating in enumerate(reversed(SOURCE_RATINGS), 1)}
_MADE_BY_A_MODEL = "https://schema.org/TrainedAlgorithmicMediaDigitalSource"
# JSON-LD is pasted into a <script> element, which a claim must not be able to close.
_SAFE_IN_HTML = str.maketrans({sign: f"\\u{ord(sign):04x}" for sign in "<>&"})


def json_ld(claims: Iterable[Checked], *, reviewed_only: bool, author: str | None) -> Iterator[str]:
    """One document, in pieces. A row that could not be checked is left out. Of repeats, the last reviewed stands."""
    chosen: dict[str, tuple[tuple[str, int], str]] = {}
    for checked in claims:
        if checked.result["error"] or (reviewed_only and not checked.review):
            continue
        rank = checked.review.time if checked.review else "", checked.revision
        if checked.fingerprint not in chosen or rank >= chosen[checked.fingerprint][0]:
            chosen[checked.fingerprint] = rank, json.dumps(_claim_review(checked, author))
    yield '{"@context": "https://schema.org", "@graph": ['
    for number, (_, text) in enumerate(chosen.values()):
        yield ("," if number else "") + "\n" + text.translate(_SAFE_IN_HTML)
    yield "\n]}\n"


def _claim_review(checked: Checked, author: str | None) -> dict[str, Any]:
    result, review = checked.result, checked.review
    return _thing(
        "ClaimReview",
        identifier=result["id"],
        claimReviewed=result["claim"],
        itemReviewed=_claim(checked),
        reviewRating=_rating(checked),
        datePublished=review.date if review else checked.time[:10],
        creativeWorkStatus="Reviewed" if review else "Automatic",
        digitalSourceType=None if review else _MADE_BY_A_MODEL,
        author=_named("Organization", author),
        contributor=_named("Person", review.reviewer if review else None),
        reviewBody=checked.work.note or None,
        isBasedOn=[_named("CreativeWork", name) for name in dict.fromkeys(each.source for each in checked.added)]
        or None,
        citation=[
            _thing("Quotation", text=each["text"], isPartOf=_named("CreativeWork", each["source"]))
            for each in deciding_evidence(result)
            if not _is_aside(each, checked)
        ],
    )


def _claim(checked: Checked) -> dict[str, Any]:
    origin = checked.origin
    return _thing(
        "Claim",
        text=checked.result["claim"],
        author=_named("Person", origin.speaker),
        datePublished=origin.date,
        appearance=_thing("CreativeWork", url=origin.url) if origin.url else None,
        correction=checked.approved_correction,
    )


def _rating(checked: Checked) -> dict[str, Any]:
    result, review = checked.result, checked.review
    rating = review.rating if review else str(result["verdict"])
    name = rating.replace("-", " ").capitalize()
    scale = {"ratingValue": _VALUES[rating], "worstRating": 1, "bestRating": len(_VALUES)} if rating in _VALUES else {}
    automatic = f"Automatic verdict of the model {result['model']}. No person has reviewed it."
    origin = "Rated by a person." if review else automatic
    # The reason is the model's. It does not explain another rating, and may rest on what is beside the point.
    agrees = not review or review.verdict == result["verdict"]
    explains = agrees and result["reason"] and not any(_is_aside(each, checked) for each in result["evidence"])
    return _thing(
        "Rating",
        **scale,
        # The name is all that many readers of ClaimReview show.
        alternateName=name if review else f"{name} (automatic)",
        ratingExplanation=f"{origin} The model's reason: {result['reason']}" if explains else origin,
    )


def _is_aside(cited: Evidence, checked: Checked) -> bool:
    return Document(cited["source"], cited["text"]) in checked.work.aside


def _named(kind: str, name: str | None) -> dict[str, Any] | None:
    return _thing(kind, name=name) if name else None


def _thing(kind: str, **properties: object) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value is not None}
