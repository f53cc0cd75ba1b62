"""A model card: what a registered model learned from, on what terms, how well it does, and where it fails."""

from collections.abc import Mapping, Sequence
from typing import Any

from claimline.checking.manifest import CHAIN, Manifest
from claimline.evaluation.headlines import headlines, shown
from claimline.registry.terms import Ingredient

_LIMITS = {
    "detector": "A verdict with `needs_review` is often wrong, above all on search snippets.",
    "checker": "The checker's own rating is far less sure than the verdict. Compare it with its control.",
    "editor": "Read a correction before you use it. It may be fluent and wrong.",
    "spotter": "`scan` misses some claims, above all in texts that are unlike a political debate.",
}


def model_card(
    manifest: Manifest, metrics: Mapping[str, Any], ingredients: Sequence[Ingredient], spotter: Mapping[str, float]
) -> str:
    """`spotter` holds the figures of its training record, and is empty for a model that has none."""
    figures = [
        f"| {line.part}: {line.measure} | {line.claims:,} | {shown(line.figure)} | {line.control} |"
        for line in headlines(metrics)
        if manifest.name in (CHAIN, f"{CHAIN}-{line.part}")
    ]
    figures += [_spotter_figure(spotter)] if spotter else []
    lines = [
        f"# {manifest.name} ({manifest.profile})",
        "",
        f"Takes a claim and its evidence, in English. Gives {', '.join(f'`{name}`' for name in manifest.fields)}.",
        "",
        "## Data and terms of use",
        "",
        "These terms bear on the model.",
        "",
        "| corpus, lessons or pretrained model | terms |",
        "|---|---|",
        *(f"| {each.name} | {each.terms} |" for each in ingredients),
        "",
        "## Figures",
        "",
        "| measure | claims | figure (95% interval) | best control |",
        "|---|---|---|---|",
        *figures,
        "",
        "## Limits",
        "",
        "- It reads only the evidence that it is given. Use it to sort claims for a person, not to publish.",
        *(f"- {limit}" for part, limit in _LIMITS.items() if part in manifest.folders),
        *(f"- {caveat}" for caveat in metrics["caveats"]),
    ]
    return "\n".join(lines) + "\n"


def _spotter_figure(spotter: Mapping[str, float]) -> str:
    f1 = {"value": spotter["spotter_f1"], "low": spotter["spotter_f1_low"], "high": spotter["spotter_f1_high"]}
    control = max((spotter["tf_idf_f1"], "TF-IDF"), (spotter["every_sentence_f1"], "every sentence"))
    measure = f"spotter: F1 on {'invented' if spotter['stand_in'] else 'test'} sentences"
    return f"| {measure} | {spotter['test_rows']:,.0f} | {shown(f1)} | {control[0]:.3f} {control[1]} |"
