"""A checked claim, cut into the pieces that the page draws. No piece is markup."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from claimline.checking.results import Evidence, Result, further_fields
from claimline.methods.editing.differences import difference
from claimline.serving.reviews.records import Checked, Step

_OPENING_CHARACTERS = 240


def detail(checked: Checked, history: Sequence[Step]) -> dict[str, Any]:
    result = checked.result
    correction = checked.approved_correction or result["correction"]
    return {
        "id": checked.id,
        "sheet": checked.sheet,
        "origin": vars(checked.origin),
        "cells": list(map(vars, checked.cells)),
        "work": asdict(checked.work),
        "history": list(map(vars, history)),
        "result": result,
        "further": further_fields(result),
        "cited": cited_in(result),
        "sources": _sources(checked),
        "correction": correction
        and {
            "text": correction,
            "status": checked.correction_status,
            "difference": difference(result["claim"] or "", correction),
        },
    }


def cited_in(result: Result) -> list[Evidence]:
    """Every passage that the result or a part cites. One that decides a part is not also listed as only read."""
    of_parts = [each for part in result["parts"] for each in part["evidence"]]
    only_read = [each | {"stance": "neutral"} for each in of_parts]
    cited = [each for each in result["evidence"] if each in of_parts or each not in only_read]
    for each in of_parts:
        if each not in cited:
            cited.append(each)
    return cited


def _sources(checked: Checked) -> list[dict[str, Any]]:
    """Only a document that was given has its opening shown. A search's excerpt may join lines that stand far apart."""
    given = {each.source: each.text for each in reversed(checked.asked.documents)}
    added = {each.source for each in checked.added}
    return [
        {"name": name, "opening": _opening(given.get(name, "")), "added": name in added}
        for name in dict.fromkeys(each.source for each in (*checked.asked.documents, *checked.documents))
    ]


def _opening(text: str) -> str:
    return text if len(text) <= _OPENING_CHARACTERS else text[:_OPENING_CHARACTERS].rsplit(" ", 1)[0] + "…"
