"""reports/index.html: one file, with no script and nothing fetched."""

import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from claimline.evaluation.edit_tables import edit_tables
from claimline.evaluation.headlines import CORPUS_TITLES, PROBE_TITLES, headlines, shown
from claimline.fingerprints import PACKAGE

_EXAMPLES = 12


def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shown": shown, "count": "{:,}".format}
    return environment.get_template(name)


def render_report(reports: Path, model: str, departures: Sequence[str] = ()) -> str:
    metrics = json.loads((reports / "metrics.json").read_bytes())
    edits = pd.read_parquet(reports / "predictions" / "editor.parquet")
    return template("evaluation/report.html").render(
        **metrics,
        model=model,
        departures=departures,
        titles=CORPUS_TITLES | PROBE_TITLES,
        headlines=headlines(metrics),
        edit_tables=edit_tables(metrics["editor"]),
        examples=edits.query("system == 'claimline' and edited.notna()").head(_EXAMPLES).to_dict("records"),
        stages={path.stem: json.loads(path.read_bytes()) for path in sorted(reports.glob("gates/*.json"))},
    )
