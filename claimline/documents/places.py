"""Documents that know where their sentences stand in the file, and results that say so."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from claimline.records import Document

BREAK = "\n\n"
"""Stands between sentences, so that they split again at the same places."""


class PlacedText(NamedTuple):
    text: str
    place: str


class PlacedDocument(Document):
    """`lines` is no field of the dataclass, so this is stored, hashed and compared as a plain `Document` is."""

    __slots__ = ("lines",)
    lines: tuple[PlacedText, ...]

    def __init__(self, source: str, lines: Iterable[PlacedText]) -> None:
        object.__setattr__(self, "lines", tuple(lines))
        super().__init__(source, BREAK.join(line.text for line in self.lines))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and (self.source, self.text) == (other.source, other.text)

    __hash__ = Document.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return PlacedDocument, (self.source, self.lines)


def with_places(result: Mapping[str, Any], documents: Sequence[Document]) -> dict[str, Any]:
    """A model knows only a sentence's number. Where a cited text's place in its file is known, that is given."""
    lines: dict[str, list[PlacedText]] = {}
    for document in documents:
        if isinstance(document, PlacedDocument):
            lines.setdefault(document.source, []).extend(document.lines)

    def placed(cited: Mapping[str, Any]) -> Mapping[str, Any]:
        place = _place_of(cited.get("text") or "", lines.get(cited.get("source") or "", []))
        return {**cited, "place": place} if place else cited

    def with_evidence(holder: Mapping[str, Any]) -> dict[str, Any]:
        return {**holder, "evidence": list(map(placed, holder["evidence"]))} if holder.get("evidence") else {**holder}

    changed = with_evidence(result)
    if result.get("parts"):
        changed["parts"] = list(map(with_evidence, result["parts"]))
    return changed


def _place_of(cited: str, lines: Sequence[PlacedText]) -> str:
    """A model may cite a piece of a long sentence, or several sentences as one."""
    cited = " ".join(cited.split())
    if not cited or not lines:
        return ""
    if whole := next((line for line in lines if line.text == cited), None):
        return whole.place
    offset = " ".join(line.text for line in lines).find(cited)
    if offset < 0:
        return next((line.place for line in lines if cited.startswith(line.text)), "")
    for line in lines:
        offset -= len(line.text) + 1
        if offset < 0:
            break
    return line.place
