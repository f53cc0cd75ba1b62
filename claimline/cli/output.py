"""What commands print."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [list(map(printable, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(_CONTROL.sub("\ufffd", line))


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def warn(message: str) -> None:
    tell(f"Warning: {printable(message)}")


def printable(value: object) -> str:
    """On one line, and with nothing that a terminal would take as a command."""
    return _CONTROL.sub("\ufffd", " ".join(str(value).split()))


def command_line(workspace: Path, *words: str) -> str:
    place = [] if workspace.resolve() == Path.cwd() else ["-C", str(workspace)]
    return shlex.join(["claimline", *place, *words])
