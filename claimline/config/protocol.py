"""Where a workspace departs from MAGIC's protocol, of which the `paper` profile is the nearest statement."""

from collections.abc import Collection, Mapping

from claimline.config.params import Params, profile_values

_PROTOCOL = {
    "assign_splits": ("keep_unlisted",),
    "ingest_claims": ("documents",),
    "train_retriever": ("tunes", "claims"),
    "retrieve": ("documents", "sentences"),
    "argue": ("arguer", "documents", "evidence_characters"),
    "train_checker": ("kind",),
}
_WITH_TOWERS = {"models": ("claim_tower", "sentence_tower")}
_WITH_LLM = {"models": ("llm",), "argue": ("refinements", "judge", "form", "temperature")}
_WITH_ENCODER = {
    "models": ("checker",),
    "train_checker": ("epochs", "learning_rate", "batch_size", "combine", "balanced"),
}
_ALWAYS = (
    "evidence that gives the rating away is dropped",
    "the retriever's threshold is set on validation and picks documents, where theirs is 0.625 and picks lines",
    "the prompts and the retriever's tuning settings are Claimline's",
    "no checkpoint is chosen on the test split",
)


def departures(params: Params, corpora: Collection[str]) -> list[str]:
    """`corpora` are the ones that the checker learned from."""
    ours, theirs = params.model_dump(), profile_values("paper")
    said = (
        []
        if set(corpora) == {"watclaimcheck"}
        else [f"the claims are from {' and '.join(corpora)}, not watclaimcheck alone"]
    )
    if ours["group_topics"] != theirs["group_topics"]:
        said.append("the domains are not XClaimCheck's")
    used: list[Mapping[str, tuple[str, ...]]] = [
        _PROTOCOL,
        _WITH_TOWERS if params.train_retriever.tunes == "towers" else {},
        _WITH_LLM if params.argue.arguer == "llm" else {},
        _WITH_ENCODER if params.train_checker.kind == "encoder" else {},
    ]
    for section, name in ((section, name) for each in used for section, names in each.items() for name in names):
        found, wanted = (_spelt(values[section][name]) for values in (ours, theirs))
        if found != wanted:
            said.append(f"{section}.{name} is {found}, not {wanted}")
    return [*said, *_ALWAYS]


def _spelt(value: object) -> str:
    """As in params.yaml, and a model without its revision."""
    return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value).partition("@")[0]
