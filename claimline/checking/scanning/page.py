"""One offline page: the document, with its claims marked by verdict."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from jinja2 import Environment, StrictUndefined

from claimline.checking.columns import source_and_place
from claimline.checking.results import deciding_evidence
from claimline.checking.scanning.claims import Scan, Spotted
from claimline.documents.content import Kind
from claimline.system.fingerprints import PACKAGE

SUFFIXES = (".html", ".htm")

_TEMPLATE = PACKAGE / "resources/templates/scan.html"
_MARKS = ("true", "half-true", "false", "unverified", "error", "unchecked")


def marked_page(scan: Scan, spotted: Sequence[Spotted], results: Sequence[Mapping[str, Any]], model: str) -> str:
    """`results` are checked claims, or only listed ones."""
    claims = {each.segment: {**result, "mark": _mark(result)} for each, result in zip(spotted, results, strict=True)}
    segments = list(enumerate(scan.content.segments))
    if segments[0][1].kind is Kind.HEADING and segments[0][1].as_evidence == scan.content.title:
        segments.pop(0)
    paragraphs, last_speaker = [], None
    for (_, kind, speaker), group in groupby(segments, lambda each: (each[1].paragraph, each[1].kind, each[1].speaker)):
        sentences = [(segment.text, claims.get(at)) for at, segment in group]
        paragraphs.append((kind, speaker if speaker != last_speaker else None, sentences))
        last_speaker = speaker or last_speaker
    counts = Counter(claim["mark"] for claim in claims.values())
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        title=scan.content.title or scan.name,
        name=scan.name,
        model=model,
        paragraphs=paragraphs,
        claims=list(claims.values()),
        counts=[(mark, counts[mark]) for mark in _MARKS if counts[mark]],
        skipped=list(dict.fromkeys([*scan.skipped, *(each for result in results for each in result["skipped"])])),
        deciding_evidence=deciding_evidence,
        source_and_place=source_and_place,
    )


def _mark(result: Mapping[str, Any]) -> str:
    return str(result["verdict"] or "error") if "verdict" in result else "unchecked"
