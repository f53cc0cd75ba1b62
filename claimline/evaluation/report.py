"""reports/index.html: one file, with no script and nothing fetched."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from claimline.evaluation import papers
from claimline.evaluation.charts import calibration_points, graph_layout, trends
from claimline.evaluation.counts import counts_in
from claimline.evaluation.edit_tables import edit_tables
from claimline.evaluation.headlines import PROBE_TITLES, headlines
from claimline.evaluation.templates import template

_EXAMPLES = 12
_IDS_A_REASON = 500
_SECTIONS = {
    "headlines": "Headline figures",
    "versions": "Versions",
    "evidence": "Verdicts on real evidence",
    "rated": "Verdicts on rated claims: true, half-true or false",
    "checker": "Checker: five ratings",
    "arguments": "Arguments",
    "editor": "Editor",
    "rows": "Rows kept and left out",
    "graph": "The graph",
    "gates": "Gates",
}


def render_report(
    reports: Path,
    model: str,
    departures: Sequence[str] = (),
    parents: Mapping[str, Sequence[str]] | None = None,
    versions: Sequence[Mapping[str, Any]] = (),
    run: str | None = None,
) -> str:
    """`parents` are each stage's, and `versions` the registry's list of the chain, newest first.

    The date and the Prefect `run` are those that registered the version, so a run with nothing to do changes nothing.
    """
    stages = {path.stem: json.loads(path.read_bytes()) for path in sorted(reports.glob("gates/*.json"))}
    metrics = json.loads((reports / "metrics.json").read_bytes())
    edits = pd.read_parquet(reports / "predictions" / "editor.parquet")
    charts, counts = trends(headlines(metrics), versions), counts_in(reports.parent)
    optional = {"versions": charts, "evidence": metrics["evidence"], "rows": counts}
    return template("report.html").render(
        **metrics,
        model=model,
        version=next((each for each in versions if f"{each['name']}/{each['version']}" == model.split()[0]), None),
        run=run,
        sections={anchor: title for anchor, title in _SECTIONS.items() if optional.get(anchor, True)},
        counts=counts,
        ids_shown=_IDS_A_REASON,
        departures=departures,
        titles=metrics["corpus_titles"] | PROBE_TITLES,
        headlines=headlines(metrics),
        edit_tables=edit_tables(metrics["editor"]),
        examples=edits.query("system == 'claimline' and edited.notna()").head(_EXAMPLES).to_dict("records"),
        stages={name: stages[name] for name in parents or stages if name in stages},
        layout=graph_layout(parents or {}),
        calibration=calibration_points(pd.read_parquet(reports / "predictions" / "detector.parquet")),
        versions=versions,
        trends=charts,
        papers=papers,
    )
