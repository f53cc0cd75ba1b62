"""A model card: what a registered model learned from, on what terms, how well it does, and where it fails."""

from collections.abc import Collection, Mapping
from pathlib import PurePath
from typing import Any

from claimline.checking.manifest import CHAIN, Manifest
from claimline.corpora import incoming
from claimline.corpora.support.catalogue import CORPORA, LISTED_BY_XCLAIMCHECK, SAMPLE_FOLDER
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.evaluation.headlines import headlines, shown

_SAMPLE = "Claimline's invented, model-written sample | MIT"
_LESSONS = "Claimline's invented, model-written lessons | MIT"
_SPOTTER_CORPUS = "checkthat24"
_LIMITS = {
    "detector": "A verdict with `needs_review` is often wrong, above all on search snippets.",
    "checker": "The checker's own rating is far less sure than the verdict. Compare it with its control.",
    "editor": "Read a correction before you use it. It may be fluent and wrong.",
    "spotter": "`scan` misses some claims, above all in texts that are unlike a political debate.",
}


def model_card(
    manifest: Manifest,
    metrics: Mapping[str, Any],
    pretrained: Collection[str],
    sources: Mapping[str, str],
    spotter: Mapping[str, float],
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
        "These terms bear on the model, and so do the licences of the pretrained models in it.",
        "",
        "| data | terms |",
        "|---|---|",
        *(f"| {row} |" for row in _data_and_terms(manifest, metrics, sources, spotter)),
        "",
        f"Pretrained: {', '.join(f'`{name}`' for name in pretrained)}.",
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


def _data_and_terms(
    manifest: Manifest, metrics: Mapping[str, Any], sources: Mapping[str, str], spotter: Mapping[str, float]
) -> list[str]:
    """The retriever learned from the checker's corpora, and chose the sentences that the detector learned from."""
    detects, edits = "detector" in manifest.folders, "editor" in manifest.folders
    used = {*metrics["checker_corpora"], *(metrics["detector_corpora"] if detects else ())}
    used |= {"xclaimcheck"} if used.intersection(LISTED_BY_XCLAIMCHECK) else set()
    parts = {"editor": edits, "tagger": edits and not metrics["tagger"]["stand_in"], "nli": manifest.profile == "paper"}
    # A corpus of claims is optional, and is named above if it was there.
    used |= {name for name, corpus in CORPORA.items() if any(map(parts.get, corpus.trains)) and not corpus.read_claims}
    invented = {name for name, folder in sources.items() if PurePath(folder).is_relative_to(SAMPLE_FOLDER)}
    used |= {_SPOTTER_CORPUS} if spotter else set()
    invented |= {_SPOTTER_CORPUS} if spotter.get("stand_in") else set()
    rows = [
        _SAMPLE if name in invented else f"{corpus.title} ({corpus.credit}) | {corpus.terms}"
        for name, corpus in (CORPORA | {INCOMING_CORPUS: incoming.CORPUS}).items()
        if name in used
    ]
    return [*dict.fromkeys(rows), *[_LESSONS] * detects]
