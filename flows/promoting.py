"""The flow's steps after publishing: drift, the contest with the champion, and quarantine."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from claimline.checking.loaded_model import LoadedModel
from claimline.corpora.incoming.ledger import REVIEWS, Ledger, without_rows
from claimline.evaluation.comparison.drift import claim_shifts, score_shift
from claimline.evaluation.comparison.floor import leads_in
from claimline.evaluation.comparison.screening import Screening, screened
from claimline.evaluation.comparison.validation_set import PROBE, VERDICT
from claimline.flows.planning import Plan
from claimline.flows.recording import HELD_OUT_TABLE, incoming_rows
from claimline.flows.workspace.releases import released_rows
from claimline.inference.models.hub import fetch
from claimline.registry.champions import champion_of
from claimline.registry.connection import Registry
from claimline.registry.promotion import Contest
from claimline.registry.provenance import Decision, Drift
from claimline.registry.records import lineage_of
from claimline.registry.stored_answers import StoredAnswers
from claimline.registry.versions import manifest_of
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import digest, subsample
from claimline.tasks.support.code import DASK_VARIABLE, STORE

DRIFT_FILE = Path("reports/drift.json")

_SCORED_FOR_DRIFT = 500
_SCORED_OF_A_FILE = 300


@dataclass(frozen=True)
class Promoter:
    plan: Plan
    registry: Registry

    def drift(self) -> Drift | None:
        """Of the incoming claims that the champion has not met. None if there are none."""
        workspace, champion = self.plan.workspace, champion_of(self.registry)
        met = lineage_of(self.registry, champion).rows if champion else set()
        rows = incoming_rows(workspace).dropna(subset="split")
        rows = rows[~rows["content"].isin(met)]
        claims = pd.read_parquet(workspace / "data/topics/claims.parquet")
        is_new = claims["id"].isin(rows["id"])
        if not is_new.any():
            return None
        key, file = digest(champion and champion.tags["digest"], sorted(rows["content"])), workspace / DRIFT_FILE
        if file.is_file() and (last := Drift.model_validate_json(file.read_bytes())).digest == key:
            return last
        shifts = claim_shifts(claims[~is_new & (claims["split"] == "train")], claims[is_new])
        if champion:
            known = pd.read_parquet(workspace / HELD_OUT_TABLE)
            known = known[(known["kind"] == VERDICT) & ~known["id"].isin(rows["id"])]
            scored = self.examine(champion, [known, _as_validation_set(claims[is_new], workspace, _SCORED_FOR_DRIFT)])
            shifts.append(score_shift(*(list(rows["score"]) for rows in scored)))
        drift = Drift(
            champion=champion and int(champion.version),
            files=list(dict.fromkeys(rows["file"])),
            claims=int(is_new.sum()),
            digest=key,
            shifts=shifts,
        )
        write_if_changed(file, drift.model_dump_json(indent=1) + "\n")
        return drift

    def decide(self, version: int, drift: Drift | None) -> Decision | None:
        workspace, params = self.plan.workspace, self.plan.params
        leads = leads_in(json.loads((workspace / "reports/metrics.json").read_bytes()))
        trial = (workspace / HELD_OUT_TABLE, params.promotion, self.examine, params.models.edit_judge, self.screen)
        decision = Contest(self.registry, *trial, leads, released_rows(workspace)).decide(version, drift)
        # Rows that the champion learned from are never held, whatever an older decision says of them.
        champion, ledger = champion_of(self.registry), Ledger.read(workspace)
        blamed = decision.quarantined if decision else []
        freed = lineage_of(self.registry, champion).frees([*ledger.quarantined, *blamed]) if champion else set()
        held = without_rows(blamed, freed)
        ledger.releasing(freed).holding(held).write(workspace)
        return decision and decision.model_copy(update={"quarantined": held})

    def screen(self, champion: ModelVersion, files: Mapping[str, list[str]]) -> list[Screening]:
        """Never the reviews: people review what the champion gets wrong, so they are bound to disagree with it."""
        workspace, share = self.plan.workspace, self.plan.params.promotion.least_agreement
        rows = incoming_rows(workspace).dropna(subset="split")
        claims = pd.read_parquet(workspace / "data/new/claims.parquet")
        ids = {name: rows.loc[rows["content"].isin(contents), "id"] for name, contents in files.items()}
        names = [name for name in files if name != REVIEWS.name and len(ids[name])]
        if not (names and share):
            return []
        sets = [
            _as_validation_set(claims[claims["id"].isin(ids[name])], workspace, _SCORED_OF_A_FILE) for name in names
        ]
        held_out = pd.read_parquet(workspace / HELD_OUT_TABLE)
        probes, *answered = self.examine(champion, [held_out[held_out["kind"] == PROBE], *sets])
        probes = probes[probes["kind"] == PROBE]
        return [screened(name, answers, probes, share) for name, answers in zip(names, answered, strict=True)]

    def examine(self, version: ModelVersion, sets: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
        """What it has not answered before, it works out with its own code and through the stages' cache."""
        from claimline.evaluation.comparison.answers import answers
        from claimline.inference.models.nli import Nli
        from claimline.inference.runtime import Runtime

        workspace, params = self.plan.workspace, self.plan.params
        places: dict[str, Any] = {"store": workspace / STORE, "scheduler": os.environ.get(DASK_VARIABLE)}

        def load() -> LoadedModel:
            manifest = manifest_of(self.registry, version)
            return LoadedModel(manifest, str(version.version), device=params.runtime.device, **places)

        model = StoredAnswers(self.registry, version, load)
        runtime = Runtime.choose(params.runtime, exact=True, **places)
        judge = Nli(fetch(params.models.edit_judge, "models.edit_judge", workspace), runtime)
        return [answers(model, claims, judge) for claims in sets]


def _as_validation_set(claims: pd.DataFrame, workspace: Path, most: int) -> pd.DataFrame:
    claims = claims[claims["id"].isin(subsample(claims["id"], most))]
    documents = pd.read_parquet(workspace / "data/new/documents.parquet").groupby("id")["text"].agg(list)
    return claims[["id", "claim"]].assign(kind=VERDICT, documents=claims["id"].map(documents), gold=claims["verdict"])
