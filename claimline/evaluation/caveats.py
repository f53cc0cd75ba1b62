"""What must be said wherever a run's figures appear."""

from collections.abc import Iterable, Mapping
from typing import Any

from claimline.evaluation.headlines import CORPUS_TITLES


def caveats(metrics: Mapping[str, Any], paraphrase_files: Iterable[str], training: Mapping[str, Any]) -> list[str]:
    profile, checker_corpora = metrics["profile"], metrics["checker_corpora"]
    said = []
    if profile == "sample":
        said.append("The sample is invented, model-written data. Its figures show only that the pipeline runs.")
    elif "multifc" in checker_corpora:
        said.append("MultiFC's search snippets stand in for WatClaimCheck's articles.")
    if "liar_plus" in checker_corpora:
        said.append(
            "LIAR-PLUS stands in for a corpus with documents: the checker reads the fact-checker's own justification, "
            "whose tone gives the rating away in part."
        )
    if profile != "sample" and not any(name.startswith("tapaco") for name in paraphrase_files):
        said.append("The editor's paraphrase pairs stand in for TaPaCo.")
    if training["checker"]["parameters"]["reads"] == "passages":
        said.append("The checker reads retrieved passages, not the LLM's arguments.")
    unverified = ", ".join(
        f"{CORPUS_TITLES[corpus]} {own['unverified']:,} of {own['claims']:,}"
        for corpus, own in metrics["detector"].items()
        if own["unverified"]
    )
    if unverified:
        said.append(f"Unverified, and scored by their likeliest class: {unverified}.")
    sizes = ", ".join(f"{part} {own['rows']:,} of {own['rows_available']:,}" for part, own in training.items())
    return [*said, f"Training rows: {sizes}."]
