"""reports/study/index.html: one file, with no script and nothing fetched."""

from collections.abc import Mapping
from typing import Any

from claimline.evaluation.report import template
from claimline.evaluation.study.tables import tables_of


def render_study(metrics: Mapping[str, Any]) -> str:
    return template("study.html").render(**metrics, tables=tables_of(metrics))
