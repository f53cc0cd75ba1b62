"""The file of `check --output`."""

from collections.abc import Sequence
from pathlib import Path

from claimline.checking.results import Result
from claimline.text.tables import Record, write_rows


def write_table(path: Path, records: Sequence[Record], results: Sequence[Result]) -> None:
    """The user's own columns, then the result's as `claimline_verdict` and so on."""
    own = dict.fromkeys(name for record in records for name in record)
    rows = [
        record | {f"claimline_{name}": value for name, value in result.items() if name not in ("id", "claim")}
        for record, result in zip(records, results, strict=True)
    ]
    write_rows(path, rows, first=list(own))
