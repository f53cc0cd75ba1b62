"""A .json file: a list of objects, or one of the ways in which pandas and web services wrap one in an object."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from claimline.errors import InputError
from claimline.tables.json_nesting import DECODER, json_row
from claimline.tables.lines import lines_of
from claimline.tables.rows import Record, Source, TableRow, as_json
from claimline.text.files import JSON_FORM, column_name, invalid_json

_PIECE = 1 << 16
_SPACE = re.compile(r"\s*")
_AFTER_ITEM = re.compile(r"\s*([,\]])")


def read_json_list(source: Source) -> Iterator[TableRow]:
    pieces, text = lines_of(source, _PIECE), ""
    for piece in pieces:
        if (text := text + piece).strip():
            break
    else:
        return
    try:
        if text.lstrip().startswith("["):
            items = _items(text, pieces)
        else:
            items = iter(_unwrapped(DECODER.decode(text + "".join(pieces)), source))
        for number, item in enumerate(items, 1):
            if item is None or isinstance(item, dict):
                yield json_row(number, item or {})
            else:
                yield TableRow(number, {}, 'this is not an object. Write each row as {"column": "value"}.')
    except json.JSONDecodeError as error:
        raise InputError(f"{source.path}: {invalid_json(error.msg, error.pos, JSON_FORM)}") from None
    except ValueError:
        raise InputError(f"{source.path}: a number is too long. Write it as text.") from None


def write_json_list(path: Path, rows: Iterable[Record], columns: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.write("[")
        file.writelines(f"{',' * bool(place)}\n{as_json(row)}" for place, row in enumerate(rows))
        file.write("\n]\n")


def _items(text: str, pieces: Iterator[str]) -> Iterator[Any]:
    """The items of the list that `text` opens, one at a time. ijson would refuse the NaN that Python writes."""
    at, dropped, first = text.index("[") + 1, 0, True
    while True:
        start = _SPACE.match(text, at).end()  # type: ignore[union-attr]
        if first and text.startswith("]", start):
            at = start + 1
            break
        try:
            item, end = DECODER.raw_decode(text, start)
            if not (after := _AFTER_ITEM.match(text, end)):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, end)
        except json.JSONDecodeError as error:
            # The item may only be unfinished. Doubling the text keeps the retries linear in its length.
            if not (more := _at_least(len(text) - at + _PIECE, pieces)):
                error.pos += dropped
                raise
            text, dropped, at = text[at:] + more, dropped + at, 0
            continue
        yield item
        at, first = after.end(), False
        if after[1] == "]":
            break
    if text[at:].strip() or any(piece.strip() for piece in pieces):
        raise json.JSONDecodeError("Extra data", "", dropped + at)


def _at_least(length: int, pieces: Iterator[str]) -> str:
    taken = []
    for piece in pieces:
        taken.append(piece)
        if (length := length - len(piece)) <= 0:
            break
    return "".join(taken)


def _unwrapped(value: object, source: Source) -> list[Any]:
    if not isinstance(value, dict):
        return [value]
    needed = [cell for name, cell in value.items() if column_name(name) in source.needed]
    if needed and not isinstance(needed[0], list | dict):
        return [value]
    if isinstance(names := value.get("columns"), list) and _holds(value.get("data"), list):
        return [dict(zip(map(str, names), cells, strict=False)) for cells in value["data"]]
    if len(lists := [cell for cell in value.values() if _holds(cell, dict)]) == 1:
        return lists[0]
    if not needed and not all(isinstance(cell, list | dict) for cell in value.values()):
        return [value]
    shapes = {
        tuple(cell) if isinstance(cell, dict) else len(cell) if isinstance(cell, list) else None
        for cell in value.values()
    }
    if len(shapes) > 1 or len(lists) > 1:
        raise InputError(f"{source.path}: this object is not one table. Save a list with an object for each row.")
    columns = [cell.values() if isinstance(cell, dict) else cell for cell in value.values()]
    return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _holds(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], kind)
