"""The few figures that end a run and stand on a registered model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

PROBE_TITLES = {
    "behaviour": "right on the behaviour tests (model-labelled)",
    "behaviour_true": "… where the evidence confirms",
    "behaviour_half_true": "… where it adds a fact that changes the meaning",
    "behaviour_false": "… where it refutes",
    "restyled": "unchanged by letter case, spacing and the order of documents",
    "fever_symmetric": "true exactly when supported, symmetric FEVER",
    "padded": "unchanged by 20 unrelated passages",
    "other_claim": "unverified with another claim's evidence",
    "other_claim_same_topic": "… with that of a claim on the same topic",
}


@dataclass(frozen=True)
class Headline:
    key: str
    part: str
    measure: str
    claims: int
    figure: Mapping[str, float] | None
    control: str


def shown(figure: Mapping[str, float] | None) -> str:
    if figure is None:
        return "n/a"
    places = 3 if figure["high"] < 10 else 1
    return "{value:.{places}f} ({low:.{places}f} to {high:.{places}f})".format(**figure, places=places)


def _best_of(controls: Mapping[str, Mapping[str, float]]) -> str:
    best = max(controls, key=lambda name: controls[name]["value"], default=None)
    return f"{controls[best]['value']:.3f} {best}" if best else ""


def headlines(metrics: Mapping[str, Any]) -> list[Headline]:
    def against_best_control(key: str, part: str, measure: str, scored: Mapping[str, Any]) -> Headline:
        systems = {name: figures["macro_f1"] for name, figures in scored["systems"].items()}
        ours = systems.pop("claimline", None)
        return Headline(key, part, measure, scored["claims"], ours, _best_of(systems))

    titles = metrics["corpus_titles"]
    lines = []
    for corpus, scored in metrics["evidence"].items():
        scores = {name: each["score"] for name, each in scored["systems"].items() if each["score"]}
        ours, measure = scores.pop("claimline", None), f"{scored['measure']}, {titles[corpus]}"
        lines.append(Headline(f"detector_{corpus}", "detector", measure, scored["claims"], ours, _best_of(scores)))
    lines += [
        against_best_control(f"detector_macro_f1_{corpus}", "detector", f"macro-F1, {titles[corpus]}", scored)
        for corpus, scored in metrics["detector"].items()
    ]
    for key, measure in {"behaviour": "behaviour tests", "fever_symmetric": "symmetric FEVER"}.items():
        if measured := metrics["probes"].get(key):
            lines.append(
                Headline(f"detector_{key}", "detector", f"right, {measure}", measured["pairs"], measured["right"], "")
            )
    for part, words in {"all_domains": "all domains", "out_of_domain": "out of domain"}.items():
        scored = metrics["checker"][part]
        lines.append(against_best_control(f"checker_macro_f1_{part}", "checker", f"macro-F1, {words}", scored))
    liar = titles.get("liar_plus")
    for key, corpus, name, measure in (
        ("editor_share_edited", "liar_plus", "edited", f"share corrected, {liar}"),
        ("editor_supported", "liar_plus", "supported_of_edits", f"corrections supported, {liar}"),
        ("editor_sari", "fever_symmetric", "sari", "SARI, symmetric FEVER"),
        ("editor_sari_defacto", "defacto", "sari", "SARI, DeFacto"),
    ):
        if measured := metrics["editor"].get(corpus, {}).get("claimline"):
            count = measured["edits" if name.endswith("of_edits") else "claims"]
            lines.append(Headline(key, "editor", measure, count, measured[name], ""))
    return lines
