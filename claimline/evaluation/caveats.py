"""What must be said wherever a run's figures appear."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from claimline.corpora.support.completeness import STAND_IN


def evidence_caveats(profile: str, checker_corpora: Collection[str]) -> list[str]:
    said = []
    if profile == "sample":
        said.append("The sample is invented, model-written data. Its figures show only that the pipeline runs.")
    elif "multifc" in checker_corpora:
        said.append("MultiFC's search snippets stand in for WatClaimCheck's articles.")
    if "liar_plus" in checker_corpora:
        said.append(
            "LIAR-PLUS stands in for a corpus with documents: the checker reads the fact-checker's own justification, "
            "whose tone gives the rating away in part. It is exempt from the leak guards."
        )
    return said


def caveats(metrics: Mapping[str, Any], paraphrase_files: Iterable[str], training: Mapping[str, Any]) -> list[str]:
    profile = metrics["profile"]
    stands_in = metrics["corpus_titles"].get("liar_plus") == STAND_IN
    said = evidence_caveats(profile, set(metrics["checker_corpora"]) - ({"liar_plus"} if stands_in else set()))
    if stands_in:
        said.append("terms.commercial rules out LIAR-PLUS. Invented claims stand in, and figures on them show nothing.")
    if profile != "sample" and not any(
        name.lower().endswith((".zip", ".txt", ".parquet")) for name in paraphrase_files
    ):
        said.append("The editor's paraphrase pairs stand in for TaPaCo.")
    if profile != "sample" and metrics["tagger"]["stand_in"]:
        said.append("The bundled, invented treebank stands in for the English Web Treebank.")
    if metrics["arguments"]["arguer"] == "extractive":
        said.append("The checker's arguments are quoted from the documents, not written by an LLM.")
    said.append("The behaviour tests are model-labelled. They and symmetric FEVER are validation sets.")
    unverified = ", ".join(
        f"{metrics['corpus_titles'][corpus]} {figures['unverified']:,} of {figures['claims']:,}"
        for corpus, figures in metrics["detector"].items()
        if figures["unverified"]
    )
    if unverified:
        said.append(f"Unverified, and scored by their likeliest class: {unverified}.")
    # Never "of": more rows may have been read than were fit to draw from. The report counts those.
    sizes = ", ".join(
        f"{part} {record['rows']:,}"
        + f" (drawn from {record['rows_available']:,} usable)" * (record["rows"] < record["rows_available"])
        for part, record in training.items()
    )
    return [*said, f"Training rows: {sizes}."]
