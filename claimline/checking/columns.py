"""A result as the columns that are added to a user's table."""

from collections.abc import Mapping
from typing import Any

from claimline.tables.rows import Record

_LEADING = ("verdict", "reason", "correction", "confidence", "quote", "source", "checked_before")


def as_columns(fields: Mapping[str, Any]) -> Record:
    """What a person reads comes first, as plain cells."""
    cells = {**fields, **_plain_cells(fields), **_checked_before(fields)}
    names = dict.fromkeys(name for name in (*_LEADING, *cells) if name in cells and name not in ("id", "claim"))
    return {f"claimline_{name}": cells[name] for name in names}


def source_and_place(cited: Mapping[str, Any]) -> str:
    """A PDF's source names its page already, and an earlier version gives no place."""
    source, place = cited["source"], cited.get("place")
    return f"{source}, {place}" if place and not source.endswith(place) else str(source)


def described(earlier: Mapping[str, Any]) -> str:
    """An earlier fact-check on one line."""
    where = ", ".join(filter(None, (earlier["date"], earlier["url"] or earlier["id"])))
    return f"{earlier['rating'] or 'Not rated'}: {earlier['claim']} ({where})"


def _checked_before(result: Mapping[str, Any]) -> dict[str, object]:
    if "earlier" not in result:
        return {}
    return {"checked_before": next((described(each) for each in result["earlier"] if each["same"]), None)}


def _plain_cells(result: Mapping[str, Any]) -> dict[str, object]:
    if "evidence" not in result:
        return {}
    first = next(iter(result["evidence"]), None)
    return {
        "confidence": (result.get("probabilities") or {}).get(result.get("verdict")),
        "quote": first and first["text"],
        "source": first and source_and_place(first),
    }
