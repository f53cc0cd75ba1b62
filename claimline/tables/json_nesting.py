"""JSON that is nested more deeply than Python can decode, copy or write. It spoils its own row and no other."""

import json
import re
from contextlib import suppress
from typing import Any

from claimline.tables.rows import Record, TableRow, as_json

MAX_DEPTH = 100

# Well past the limit, so that a value which was cut is still too deep, whatever wraps its row.
_CUT_DEPTH = MAX_DEPTH + 10
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|(?P<opens>[\[{])|(?P<closes>[\]}])', re.DOTALL)


class _Decoder(json.JSONDecoder):
    """Gives what lies too deep as its own text."""

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        with suppress(RecursionError):
            value, end = super().raw_decode(s, idx)
            if not _is_deeper(value, _CUT_DEPTH):
                return value, end
        shallow, end = _cut(s, idx)
        try:
            return super().raw_decode(shallow)[0], end
        except json.JSONDecodeError as error:
            raise json.JSONDecodeError(error.msg, s, idx) from None


DECODER = _Decoder(strict=False)


def json_row(number: int, record: Record) -> TableRow:
    if not (deep := {name: as_json(cell) for name, cell in record.items() if _is_deeper(cell, MAX_DEPTH)}):
        return TableRow(number, record)
    error = f"{next(iter(deep))[:60]!r} is nested too deeply: the limit is {MAX_DEPTH} levels. Write it as text."
    return TableRow(number, record | deep, error)


def _is_deeper(value: object, limit: int) -> bool:
    level = [value]
    for _ in range(limit + 1):
        if not (nested := [each for each in level if isinstance(each, list | dict)]):
            return False
        level = [item for each in nested for item in (each.values() if isinstance(each, dict) else each)]
    return True


def _cut(text: str, start: int) -> tuple[str, int]:
    """The list or object at `start`, with what lies too deep in it made a string, and where it ends."""
    pieces, copied, depth = [], start, 0
    for token in _TOKEN.finditer(text, start):
        if token["opens"] and (depth := depth + 1) == _CUT_DEPTH + 1:
            pieces.append(text[copied : token.start()])
            copied = token.start()
        elif token["closes"]:
            if (depth := depth - 1) == _CUT_DEPTH:
                pieces.append(json.dumps(text[copied : token.end()]))
                copied = token.end()
            elif depth == 0:
                return "".join(pieces) + text[copied : token.end()], token.end()
    raise json.JSONDecodeError("Unclosed bracket", text, start)
