"""A Word document as it reads with all tracked changes accepted."""

import re
from collections.abc import Collection, Iterator
from functools import cache

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from lxml.etree import _Element as Element

from claimline.documents.blocks import Block, Paragraph, Row, Table, may_be_heading
from claimline.documents.content import Content, require_few_cells
from claimline.documents.line_breaks import paragraphs_in
from claimline.documents.office import packed, unpacked
from claimline.documents.segments import content_of
from claimline.documents.superscripts import lowered, note_numbers, raised, settled

_tag = cache(qn)
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = {_FALLBACK, *map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:rt"))}
_UNSEEN = ("w:vanish", "w:strike", "w:dstrike")
_CHARACTERS = {qn("w:tab"): " ", qn("w:ptab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_OFF = ("0", "false", "off")
_HEADING = re.compile(r"title|heading \d", re.IGNORECASE)
_CONTENTS = re.compile(r"toc \d|table of figures", re.IGNORECASE)
_BODY_LEVEL = "9"
_DEEPEST_STYLE = 20
_WIDEST_SPAN = 63


def read_word(content: bytes) -> Content:
    with unpacked(content, "a Word document (.docx)") as parts:
        document = docx.Document(packed(parts))
        bodies = [document.element.body]
        for relation in document.part.rels.values():
            if relation.reltype in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES):
                bodies.append(parse_xml(relation.target_part.blob))
        reader = _Reader(document.styles.element)
        blocks = [block for body in bodies for block in reader.blocks(body)]
        has_properties = "docProps/core.xml" in parts
        title = document.core_properties.title if has_properties else ""
    notes = note_numbers(block.text for block in blocks if isinstance(block, Paragraph))
    blocks = [
        Paragraph(_plain(block.text, notes), block.is_heading) if isinstance(block, Paragraph) else block
        for block in blocks
    ]
    return content_of(blocks, title)


class _Reader:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(_tag("w:styleId")): style for style in styles.iterchildren(_tag("w:style"))}
        self._inherited = cache(self._from_style)
        self._cells = 0

    def blocks(self, parent: Element) -> Iterator[Block]:
        carried = ""
        for child in _within(parent, "w:p", "w:tbl"):
            if child.tag == _tag("w:tbl"):
                yield from self._table(child)
                continue
            style = _value(child, "w:pPr/w:pStyle")
            name = self._inherited(style, "w:name") or ""
            text = carried + self._text(child, style)
            # A deleted paragraph mark joins the paragraph to the next.
            carried = text if _value(child, "w:pPr/w:rPr/w:del") is not None else ""
            if text.strip() and not carried and not _CONTENTS.fullmatch(name):
                level = _value(child, "w:pPr/w:outlineLvl") or self._inherited(style, "w:pPr/w:outlineLvl")
                is_styled = bool(_HEADING.fullmatch(name)) or level not in (None, _BODY_LEVEL)
                is_heading = is_styled or (may_be_heading(text) and _is_bold(child))
                yield from (Paragraph(each, is_heading) for each in ([text] if is_heading else paragraphs_in(text)))
            for box in _within(child, "w:txbxContent"):
                yield from self.blocks(box)
        if carried.strip():
            yield Paragraph(carried)

    def _text(self, parent: Element, style: str | None) -> str:
        pieces = []
        for element in _within(parent, "w:r", "m:t", "m:sup", "m:sub", "m:den"):
            if element.tag == _tag("w:r"):
                pieces.append(self._run(element, style))
            elif element.tag == _tag("m:t"):
                pieces.append(element.text or "")
            else:
                sign = {_tag("m:sup"): "^", _tag("m:sub"): "_", _tag("m:den"): "/"}[element.tag]
                pieces.append(sign + inside if (inside := self._text(element, style)) else "")
        return "".join(pieces)

    def _run(self, run: Element, paragraph_style: str | None) -> str:
        styles = (_value(run, "w:rPr/w:rStyle"), paragraph_style)

        def setting(name: str) -> str | None:
            path = f"w:rPr/{name}"
            values = (_value(run, path), *(self._inherited(style, path) for style in styles))
            return next((value for value in values if value is not None), None)

        text = "".join((each.text or "") if each.tag == _tag("w:t") else _CHARACTERS.get(each.tag, "") for each in run)
        if not text or any(setting(name) not in (None, *_OFF) for name in _UNSEEN):
            return ""
        shift, position = setting("w:vertAlign"), setting("w:position") or ""
        if shift == "superscript" or (position.isdigit() and int(position) > 4 and len(text) < 5):
            return raised(text)
        return lowered(text) if shift == "subscript" else text

    def _table(self, table: Element) -> Iterator[Block]:
        grid = [
            (row, [(cell, list(self.blocks(cell))) for cell in _within(row, "w:tc")])
            for row in _within(table, "w:tr")
            if _value(row, "w:trPr/w:del") is None
        ]
        inside = [block for _, cells in grid for _, blocks in cells for block in blocks]
        # A table that holds others only lays out the page.
        if any(isinstance(block, Table) for block in inside) or all(len(cells) < 2 for _, cells in grid):
            yield from inside
            return
        rows: list[Row] = []
        for row, cells in grid:
            texts: list[str | None] = [""] * _count(row, "w:trPr/w:gridBefore", 0)
            for cell, blocks in cells:
                text: str | None = _plain(" ".join(each.text for each in blocks if isinstance(each, Paragraph)))
                if _value(cell, "w:tcPr/w:vMerge") not in (None, "restart") and rows:
                    text = next(iter(rows[-1].cells[len(texts) : len(texts) + 1]), "")
                texts += [text, *[None] * (_count(cell, "w:tcPr/w:gridSpan", 1) - 1)]
            self._cells += len(texts)
            require_few_cells(self._cells)
            rows.append(Row(texts))
        marked = [row for (each, _), row in zip(grid, rows, strict=True) if _is_header(each)]
        yield Table(rows, sum(sum(map(bool, row.cells)) > 1 for row in marked) or None)

    def _from_style(self, name: str | None, path: str) -> str | None:
        for _ in range(_DEEPEST_STYLE):
            if (style := self._styles.get(name)) is None:
                break
            if (value := _value(style, path)) is not None:
                return value
            name = _value(style, "w:basedOn")
        return None


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through links, fields, content controls and insertions."""
    tags = tuple(map(_tag, names))
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _GONE and len(child):
            yield from _within(child, *names)


def _value(element: Element, path: str) -> str | None:
    """None if the setting is not there, and "on" if it is there with no value."""
    for name in path.split("/"):
        if (element := next(element.iterchildren(_tag(name)), None)) is None:
            return None
    return str(element.get(_tag("w:val"), "on"))


def _count(element: Element, path: str, default: int) -> int:
    return min(_WIDEST_SPAN, int(_value(element, path) or default))


def _is_bold(paragraph: Element) -> bool:
    runs = [run for run in _within(paragraph, "w:r") if run.findtext(_tag("w:t"), "").strip()]
    return all(_value(run, "w:rPr/w:b") not in (None, *_OFF) for run in runs)


def _is_header(row: Element) -> bool:
    return _value(row, "w:trPr/w:tblHeader") not in (None, *_OFF)


def _plain(text: str, notes: Collection[str] = ()) -> str:
    return " ".join(settled(text, notes).split())
