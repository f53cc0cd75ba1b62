"""reports/index.html: one file, with no script and nothing fetched."""

import json
from pathlib import Path

import pandas as pd
from jinja2 import Environment, StrictUndefined

from claimline.evaluation.headlines import CORPUS_TITLES, headlines, shown

_EXAMPLES = 12


def render_report(reports: Path, model: str) -> str:
    metrics = json.loads((reports / "metrics.json").read_bytes())
    edits = pd.read_parquet(reports / "predictions" / "editor.parquet")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"shown": shown, "count": "{:,}".format}
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.render(
        **metrics,
        model=model,
        titles=CORPUS_TITLES,
        headlines=headlines(metrics),
        examples=edits[(edits["system"] == "claimline") & edits["edited"].notna()].head(_EXAMPLES).to_dict("records"),
        stages={path.stem: json.loads(path.read_bytes()) for path in sorted(reports.glob("gates/*.json"))},
    )
