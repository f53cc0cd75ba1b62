"""The paragraphs and tables of an HTML page."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree
from lxml.html import HtmlElement

from claimline.documents.blocks import Block, Paragraph, Row, Table
from claimline.documents.content import require_few_cells
from claimline.documents.line_breaks import paragraphs_in
from claimline.documents.superscripts import is_mark, lowered, note_numbers, raised, settled

_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "blockquote", "pre", "address", "center", "hr", "li", "dd", "dt", "ul", "ol", "dl"),
    *("body", "main", "section", "article", "aside", "header", "footer", "nav", "figure", "figcaption"),
    *("details", "summary", "form", "fieldset", "button", "table", "caption", "tr", "td", "th"),
}
_NOTE_LINK = re.compile(r"(?:foot|end)note|noteref|fnref", re.IGNORECASE)
_NOTE_ADDRESS = re.compile(r"#.*(?:note|fn|ftn|cite|ref)", re.IGNORECASE)
_PERMALINKS = ("¶", "#", "§", "↩")
_WIDEST_SPAN = 100


def blocks_of(tree: HtmlElement) -> list[tuple[Block, HtmlElement]]:
    """Each with the element that holds it."""
    found = list(_blocks(tree))
    notes = note_numbers(block.text for block, _ in found if isinstance(block, Paragraph))

    def plain(text: str) -> str:
        return " ".join(settled(text, notes).split())

    def whole(block: Block) -> Block:
        if isinstance(block, Paragraph):
            return replace(block, text=plain(block.text))
        rows = [Row([cell and plain(cell) for cell in row.cells]) for row in block.rows]
        return Table(rows, block.header_rows, plain(block.caption))

    return [(whole(block), element) for block, element in found]


def _blocks(tree: HtmlElement, *, with_tables: bool = True) -> Iterator[tuple[Block, HtmlElement]]:
    pieces: list[str] = []
    headings = cells = 0
    walk = etree.iterwalk(tree, ("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS or (element is tree and event == "end"):
            holder = element if event == "end" else element.getparent()
            yield from ((Paragraph(text, headings > 0), holder) for text in paragraphs_in("".join(pieces)))
            pieces = []
            headings += (element.tag in _HEADINGS) * (1 if event == "start" else -1)
        if event == "end":
            pieces.append(_spaced(element.tail))
        elif element.tag == "table" and with_tables and _holds_data(element):
            table = _table(element)
            require_few_cells(cells := cells + sum(len(row.cells) for row in table.rows))
            yield table, element
            walk.skip_subtree()
        elif element.tag in ("sup", "sub", "a") and (shifted := _shifted(element)) is not None:
            pieces.append(shifted)
            walk.skip_subtree()
        elif element.tag == "pre":
            pieces.append(element.text or "")
        else:
            pieces.append("\n" if element.tag == "br" else _spaced(element.text))


def _spaced(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _shifted(element: HtmlElement) -> str | None:
    """A mark that links to its note is surely a footnote's, whether it is raised or not."""
    if element.tag == "a":
        text = element.text_content().strip() if "#" in element.get("href", "") else ""
        names = " ".join(element.get(name, "") for name in ("class", "role"))
        is_attached = not _before(element)[-1:].isspace() and _NOTE_ADDRESS.search(element.get("href", ""))
        is_note = element.find(".//sup") is not None or _NOTE_LINK.search(names) or is_attached
        return "" if text in _PERMALINKS or (is_mark(text) and is_note) else None
    text = _spaced(element.text_content())
    if element.tag == "sub":
        return lowered(text)
    return "" if element.find(".//a") is not None and is_mark(text) else raised(text)


def _before(element: HtmlElement) -> str:
    previous = element.getprevious()
    return (element.getparent().text if previous is None else previous.tail) or ""


def _holds_data(table: HtmlElement) -> bool:
    """Others lay out a page."""
    inside = table.iterdescendants("table", "h1", "h2", "article")
    if table.get("role") == "presentation" or next(inside, None) is not None:
        return False
    return not any(len(cell.findall("p")) > 2 or len(cell.text_content()) > 1_000 for cell in table.iter("td"))


def _table(table: HtmlElement) -> Table:
    rows: list[Row] = []
    spanning: dict[int, tuple[int, str | None]] = {}
    header_rows, size, in_header = 0, 0, True
    lines = [(row, list(row.iterchildren("td", "th"))) for row in table.iter("tr")]
    for number, (row, cells) in enumerate(lines):
        texts = {column: text for column, (last, text) in spanning.items() if last >= number}
        spanning = {column: spanning[column] for column in texts}
        column = 0
        for cell in cells:
            while column in texts:
                column += 1
            for text in [_text(cell), *[None] * (_span(cell, "colspan", _WIDEST_SPAN) - 1)]:
                texts[column], spanning[column] = text, (number + _span(cell, "rowspan", len(lines)) - 1, text)
                column += 1
        rows.append(Row([texts.get(column, "") for column in range(max(texts, default=-1) + 1)]))
        require_few_cells(size := size + len(rows[-1].cells))
        is_header = row.getparent().tag == "thead" or all(cell.tag == "th" or not _text(cell) for cell in cells)
        # A title across the whole table names no column.
        if sum(map(bool, rows[-1].cells)) > 1 or (any(rows[-1].cells) and not rows[-1].cells[0]):
            in_header = in_header and is_header
            header_rows += in_header
    first = next((cells for _, cells in lines if len(cells) > 1), [])
    has_row_names = [cell.tag for cell in first] == ["th", "td"] and first[0].text_content().strip()
    caption = table.find("caption")
    return Table(rows, header_rows or (0 if has_row_names else None), "" if caption is None else _text(caption))


def _text(cell: HtmlElement) -> str:
    paragraphs = (block for block, _ in _blocks(cell, with_tables=False) if isinstance(block, Paragraph))
    return " ".join(paragraph.text for paragraph in paragraphs)


def _span(cell: HtmlElement, name: str, most: int) -> int:
    found = re.match(r"\s*([0-9]{1,6})", cell.get(name, ""))
    return min(most, max(1, int(found[1]))) if found else 1
