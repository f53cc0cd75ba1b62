"""The table of every round of every argument. A checker reads the rows that are `final` and not `dropped`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from claimline import gates
from claimline.arguments.arguing import argue
from claimline.arguments.argument import Argument
from claimline.arguments.checkers.briefs import Brief, Statement
from claimline.arguments.settings import ArgumentSettings
from claimline.inference.backends import open_llm
from claimline.inference.llm import Llm
from claimline.inference.llm_settings import LlmSettings, key_variable_of
from claimline.inference.nli import Nli
from claimline.inference.runtime import Runtime
from claimline.tasks.models import by_runtime, nli_folder, pretrained
from claimline.tasks.stage import Stage

_PLACE = ["train_domain", "id", "document", "source", "similarity", "evidence", "stance"]
_ROUND = ["round", "text", "feedback", "aligned", "dropped", "final"]


def llm_of(stage: Stage, role: str, runtime: Runtime) -> Llm:
    """`role` names both the model, under `models`, and its back end's section."""
    name, settings = stage.value(f"models.{role}"), stage.settings(LlmSettings, role)
    return open_llm(name, settings, runtime, lambda: pretrained(stage, role), key_variable_of(role))


def argue_rounds(stage: Stage, views: pd.DataFrame, settings: ArgumentSettings, role: str = "llm") -> pd.DataFrame:
    rounds: list[tuple[object, ...]] = []
    for runtime, rows in by_runtime(stage, views):
        llm = llm_of(stage, role, runtime) if settings.arguer == "llm" else None
        arguments = argue(list(rows["case"]), llm, Nli(nli_folder(stage), runtime), settings)
        for domain, claim_id, own in zip(rows["train_domain"], rows["id"], arguments, strict=True):
            rounds += [(domain, claim_id, *row) for row in _rows(own)]
    return pd.DataFrame(rounds, columns=[*_PLACE, *_ROUND])


def write_rounds(stage: Stage, path: str, rounds: pd.DataFrame, settings: ArgumentSettings) -> None:
    final = rounds[rounds["final"].astype(bool)]
    stage.gate(
        f"the arguments of {path}",
        final[["id"]].assign(written=final["text"] != ""),
        gates.rows_at_least(1, "some claim has a document that bears on it"),
        gates.mostly_true("written", 0.9, "the LLM's replies are seldom empty"),
    )
    stage.write(
        path,
        rounds,
        gates.unique("train_domain", "id", "document", "round"),
        gates.filled("feedback"),
        gates.between("round", 0, settings.refinements),
    )


def with_briefs(views: pd.DataFrame, rounds: pd.DataFrame, *, refined: bool = True) -> pd.DataFrame:
    read = rounds[(rounds["final"] if refined else rounds["round"] == 0) & ~rounds["dropped"]]
    said = defaultdict(list)
    columns = (read[name].tolist() for name in ("train_domain", "id", *Statement._fields))
    for domain, claim_id, *values in zip(*columns, strict=True):
        said[domain, claim_id].append(Statement(*values))
    places = zip(views["train_domain"], views["id"], views["claim"], strict=True)
    return views.assign(brief=[Brief(claim, tuple(said[domain, own])) for domain, own, claim in places])


def _rows(arguments: Sequence[Argument]) -> Iterator[tuple[object, ...]]:
    for each in arguments:
        near = each.nearest
        place = (near.document, near.source, near.similarity, each.evidence, str(each.stance or ""))
        for number, own in enumerate(each.rounds):
            yield (*place, number, own.text, own.feedback, own.aligned, own.dropped, number == len(each.rounds) - 1)
