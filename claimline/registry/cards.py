"""A model card: what a registered model learned from, on what terms, how well it does, and where it fails."""

from collections.abc import Collection, Mapping
from typing import Any

from claimline.checking.manifest import CHAIN, Manifest
from claimline.evaluation.headlines import headlines, shown

_CORPORA = {
    "liar_plus": "LIAR-PLUS (Alhindi et al., 2018; ratings by PolitiFact) | research use",
    "multifc": "MultiFC (Augenstein et al., 2019; ratings by PolitiFact) | not stated",
    "watclaimcheck": "WatClaimCheck (Khan et al., 2022; ratings by PolitiFact) | non-commercial research",
    "xclaimcheck": "XClaimCheck's topics and splits (Kao and Yen, 2024) | MIT",
    "paraphrases": "Paraphrase pairs: TaPaCo, Tatoeba or PAWS | CC BY 2.0; for PAWS, see its release",
    "ewt_propbank": "English Web Treebank with PropBank (Bies et al., 2012) | CC BY-SA 4.0",
    "nli": "SNLI or MNLI (Bowman et al., 2015; Williams et al., 2018) | see their releases",
    "sample": "Claimline's invented, model-written sample | MIT",
    "lessons": "Claimline's invented, model-written lessons | MIT",
    "incoming": "Rated claims from the workspace's data/incoming | their owner's",
}
_LIMITS = {
    "detector": "The verdict is often wrong, above all on search snippets and on evidence that only repeats the claim.",
    "checker": "The rating is a second opinion, far less sure than the verdict. Compare it with its control.",
    "editor": "Read a correction before you use it. It may be fluent and wrong.",
}


def model_card(manifest: Manifest, metrics: Mapping[str, Any], pretrained: Collection[str]) -> str:
    figures = [
        f"| {line.part}: {line.measure} | {line.claims:,} | {shown(line.figure)} | {line.control} |"
        for line in headlines(metrics)
        if manifest.name in (CHAIN, f"{CHAIN}-{line.part}")
    ]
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
        *(f"| {_CORPORA[name]} |" for name in _corpora(manifest, metrics)),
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


def _corpora(manifest: Manifest, metrics: Mapping[str, Any]) -> list[str]:
    """Every model holds the retriever, which learned from the checker's corpora."""
    used, detects, edits = set(metrics["checker_corpora"]), "detector" in manifest.folders, "editor" in manifest.folders
    used |= {"xclaimcheck"} if used & {"multifc", "watclaimcheck"} else set()
    used |= {"liar_plus", "lessons"} if detects else set()
    used |= {"paraphrases", *["ewt_propbank"] * (not metrics["tagger"]["stand_in"])} if edits else set()
    used |= {"nli"} if manifest.profile == "paper" else set()
    if manifest.profile == "sample":
        used = {"sample", *used & {"lessons", "incoming"}}
    return [name for name in _CORPORA if name in used]
