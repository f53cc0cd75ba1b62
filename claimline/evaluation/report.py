"""reports/index.html: one file, with no script and nothing fetched."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from claimline.evaluation import papers
from claimline.evaluation.charts import calibration_points, graph_layout, trends
from claimline.evaluation.edit_tables import edit_tables
from claimline.evaluation.headlines import PROBE_TITLES, headlines, shown
from claimline.methods.editing.differences import difference
from claimline.system.fingerprints import PACKAGE

_EXAMPLES = 12


def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(PACKAGE / "resources/templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shown": shown, "count": "{:,}".format, "difference": difference}
    return environment.get_template(name)


def render_report(
    reports: Path,
    model: str,
    departures: Sequence[str] = (),
    parents: Mapping[str, Sequence[str]] | None = None,
    versions: Sequence[Mapping[str, Any]] = (),
) -> str:
    """`parents` are each stage's, and `versions` the registry's list of the chain, newest first."""
    stages = {path.stem: json.loads(path.read_bytes()) for path in sorted(reports.glob("gates/*.json"))}
    metrics = json.loads((reports / "metrics.json").read_bytes())
    edits = pd.read_parquet(reports / "predictions" / "editor.parquet")
    return template("report.html").render(
        **metrics,
        model=model,
        departures=departures,
        titles=metrics["corpus_titles"] | PROBE_TITLES,
        headlines=headlines(metrics),
        edit_tables=edit_tables(metrics["editor"]),
        examples=edits.query("system == 'claimline' and edited.notna()").head(_EXAMPLES).to_dict("records"),
        stages={name: stages[name] for name in parents or stages if name in stages},
        layout=graph_layout(parents or {}),
        calibration=calibration_points(pd.read_parquet(reports / "predictions" / "detector.parquet")),
        versions=versions,
        trends=trends(headlines(metrics), versions),
        papers=papers,
    )
