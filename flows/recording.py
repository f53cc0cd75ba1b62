"""Gather the lineage of the workspace's bundle."""

import json
import subprocess
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

import pandas as pd

from claimline.config.defaults import changed_from
from claimline.config.params import profile_values
from claimline.corpora.incoming.ledger import INCOMING
from claimline.corpora.incoming.rows import REPLACED, TAKEN
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.flows.dvc.graph import locked_stages
from claimline.flows.dvc.objects import Objects, sources_in
from claimline.flows.planning import Plan, is_served, roles_used
from claimline.inference.models.files import model_digest
from claimline.inference.models.hub import fetch
from claimline.registry import terms
from claimline.registry.provenance import Batch, Code, Lineage, Source
from claimline.registry.records import HELD_OUT, LINEAGE
from claimline.system.fingerprints import PACKAGE
from claimline.tasks.support.code import STORE, gate_record

HELD_OUT_TABLE = Path("data/held_out/claims.parquet")


def record_files(plan: Plan, prefect_run: str | None) -> dict[str, bytes]:
    names = [step.node.name for step in plan.steps]
    lineage = Lineage(
        sources=_sources(plan),
        batches=_batches(plan.workspace),
        parameters=plan.params.model_dump(),
        changed_parameters=changed_from(profile_values(plan.params.profile), plan.params.model_dump()),
        code=Code(
            version=distribution("claimline").version,
            commit=_commit(),
            stages={name: (plan.workspace / STORE / "code" / name).read_text().strip() for name in names},
        ),
        base_models={role: _revision(plan, role) for role in roles_used(plan.params, plan.steps)},
        gates={name: json.loads((plan.workspace / gate_record(name)).read_bytes()) for name in names},
        prefect_run=prefect_run,
        terms=json.loads((plan.workspace / "models/bundle" / terms.FILE).read_bytes()),
    )
    return {
        LINEAGE: lineage.model_dump_json(indent=1).encode(),
        HELD_OUT: (plan.workspace / HELD_OUT_TABLE).read_bytes(),
        "dvc.lock": (plan.workspace / "dvc.lock").read_bytes(),
        "params.yaml": plan.params_file,
    }


def incoming_rows(workspace: Path) -> pd.DataFrame:
    """Every row of every batch. One that was taken has its `split`."""
    splits = pd.read_parquet(workspace / "data/splits/claims.parquet", columns=["id", "split"]).set_index("id")["split"]
    rows = pd.read_parquet(workspace / "data/new/rows.parquet")
    return rows.assign(split=rows["id"].map(splits).where(rows["fate"] == TAKEN))


def _batches(workspace: Path) -> dict[str, Batch]:
    return {
        str(file): Batch(
            splits=rows.dropna(subset="split").set_index("content")["split"].to_dict(),
            set_aside=rows.loc[rows["split"].isna(), "fate"].value_counts().to_dict(),
            replaced=list(rows.loc[rows["fate"] == REPLACED, "content"]),
            uncorrected=rows[rows["content"] != rows["rated"]].set_index("content")["rated"].to_dict(),
        )
        for file, rows in incoming_rows(workspace).groupby("file", sort=False)
    }


def _sources(plan: Plan) -> dict[str, Source]:
    """A barred corpus is in dvc.lock, from which `restore` works, though no stage reads it."""
    names = {
        (plan.workspace / folder).resolve(): name
        for name, folder in (*plan.params.sources, (INCOMING_CORPUS, INCOMING))
        if name not in plan.params.barred
    }
    sources = {}
    with Objects.of(plan.workspace) as objects:
        for entry in sources_in(locked_stages(plan.workspace)):
            if name := names.get((plan.workspace / entry.path).resolve()):
                if (kept := objects.files(entry)) is not None:
                    files = {path.relative_to(entry.path).as_posix(): md5 for path, md5 in kept.items()}
                else:
                    files = objects.present(entry.path)[1]
                sources[name] = Source(path=entry.path, md5=entry.md5.removesuffix(".dir"), files=files)
    return sources


def _revision(plan: Plan, role: str) -> str:
    """A name without a revision gets the one that was downloaded, and a folder the digest of its files."""
    name = getattr(plan.params.models, role)
    if "@" in name or is_served(plan.params, role):
        return name
    folder = fetch(name, f"models.{role}", plan.workspace)
    return f"{name}@{folder.name if folder.parent.name == 'snapshots' else f'sha256:{model_digest(folder)}'}"


def _commit() -> str | None:
    if (PACKAGE.parent / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            return subprocess.run(command, cwd=PACKAGE, capture_output=True, text=True, check=True).stdout.strip()
    origin = json.loads(distribution("claimline").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")
