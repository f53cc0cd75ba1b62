"""reports/study/index.html: one file, with no script and nothing fetched."""

from collections.abc import Mapping
from typing import Any

from claimline.evaluation.report import template
from claimline.study.tables import tables_of


def render_study(metrics: Mapping[str, Any]) -> str:
    return template("study/report.html").render(**metrics, tables=tables_of(metrics))
