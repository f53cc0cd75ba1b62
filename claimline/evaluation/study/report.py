"""reports/study/index.html: one file, with no script and nothing fetched."""

from collections.abc import Mapping
from typing import Any

from claimline.evaluation.study.tables import tables_of
from claimline.evaluation.templates import template


def render_study(metrics: Mapping[str, Any]) -> str:
    tables = {f"table-{number}": table for number, table in enumerate(tables_of(metrics), 1)}
    sections = {anchor: table.title for anchor, table in tables.items()}
    return template("study.html").render(**metrics, tables=tables, sections=sections)
