"""A result as the columns that are added to a user's table."""

from collections.abc import Mapping

from claimline.tables.rows import Record


def as_columns(fields: Mapping[str, object]) -> Record:
    return {f"claimline_{name}": value for name, value in fields.items() if name not in ("id", "claim")}
