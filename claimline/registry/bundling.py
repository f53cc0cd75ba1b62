"""The bundle: all that the four registered models need, in one folder, with a manifest for each."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import claimline
from claimline.checking.manifest import CHAIN, COMPONENTS, FORMAT, Manifest
from claimline.checking.results import COMPUTED
from claimline.evaluation.headlines import headlines
from claimline.registry import pyfunc, terms
from claimline.registry.cards import model_card
from claimline.system.digests import digest, folder_digest
from claimline.system.fingerprints import PACKAGE, files_used, fingerprint, installed_version

REQUIREMENTS = (
    "diskcache",
    "llvmlite",
    "mlflow",
    "numba",
    "numpy",
    "pandas",
    "platformdirs",
    "py3langid",
    "pydantic",
    "python-dateutil",
    "safetensors",
    "scikit-learn",
    "scipy",
    "sentencepiece",
    "tokenizers",
    "torch",
    "tqdm",
    "transformers",
)


@dataclass(frozen=True)
class _Needs:
    folders: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()

    def __or__(self, other: "_Needs") -> "_Needs":
        return _Needs((*self.folders, *other.folders), (*self.settings, *other.settings))


_RATING = _Needs(
    ("encoder", "retriever", "llm", "nli", "checker", "checker_base"), ("retrieve", "argue", "llm", "train_checker")
)
_DETECTING = _Needs(
    ("encoder", "reader", "second_reader", "nli", "detector", "judge"), ("passages", "second_reader", "shorten")
)
_CORRECTING = _DETECTING | _Needs(("tagger", "editor", "ranker"), ("train_tagger", "edit"))


def write_manifests(
    folder: Path,
    profile: str,
    settings: Mapping[str, dict[str, Any]],
    metrics: Mapping[str, Any],
    llms: Mapping[str, str],
) -> None:
    """Describe each model by what it uses alone, so that a new editor makes no new checker or detector.

    `llms` names the model of each section that describes an LLM's back end.
    """
    models = {CHAIN: (list(COMPUTED), _RATING | _CORRECTING | _Needs(("spotter",)))} | {
        f"{CHAIN}-{part}": ([name for name, field in COMPUTED.items() if part in field.components], needs)
        for part, needs in {"checker": _RATING, "detector": _DETECTING, "editor": _CORRECTING}.items()
    }
    digests = {name: folder_digest(folder / name) for name in models[CHAIN][1].folders if (folder / name).is_dir()}
    for name, (fields, needs) in models.items():
        weights = {part: digests[part] for part in needs.folders if part in digests}
        used = {section: settings[section] for section in needs.settings if section in settings}
        servers = {
            role: {"backend": used[role]["backend"], "model": model, "url": used[role]["url"]}
            for role, model in llms.items()
            if used.get(role, {}).get("backend", "transformers") != "transformers"
        }
        if used.get("train_tagger", {}).get("backend") == "allennlp":
            servers["parser"] = {"backend": "allennlp"}
        extras = ["openai"] * bool(llms.keys() & servers) + ["peft"] * bool(
            used.get("train_checker", {}).get("lora_rank")
        )
        # How patiently a server is asked shapes no result.
        shaping = {section: values for section, values in used.items() if section not in llms}
        lines = [line for line in headlines(metrics) if name in (CHAIN, f"{CHAIN}-{line.part}")]
        manifest = Manifest(
            name=name,
            profile=profile,
            digest=digest(FORMAT, name, profile, weights, shaping, servers, fingerprint(pyfunc.__name__)),
            fields=fields,
            folders=list(weights),
            settings=used,
            metrics={line.key: line.figure["value"] for line in lines if line.figure},
            requirements=[f"{each}=={installed_version(each)}" for each in (*REQUIREMENTS, *extras)],
            servers=servers,
        )
        (folder / f"{name}.json").write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def write_cards(folder: Path, metrics: Mapping[str, Any], ingredients: Mapping[str, set[terms.Ingredient]]) -> None:
    """`ingredients` are those of each folder of the bundle."""
    for name in (CHAIN, *COMPONENTS):
        manifest = Manifest.read(folder / f"{name}.json")
        spotter = json.loads((folder / "spotter/training.json").read_bytes()) if "spotter" in manifest.folders else {}
        served = (terms.model_terms(server["model"]) for server in manifest.servers.values() if "model" in server)
        used = terms.in_order([*served, *(each for part in manifest.folders for each in ingredients[part])])
        card = model_card(manifest, metrics, used, spotter.get("metrics", {}))
        (folder / f"{name}.md").write_text(card, encoding="utf-8")
        if name == CHAIN:
            (folder / terms.FILE).write_text(json.dumps([each.model_dump() for each in used], indent=1) + "\n")


def copy_code(folder: Path) -> None:
    """Claimline is on no package index, so a model carries the modules that it runs, and the files that they name.

    MLflow puts them first on the import path, so the public API goes along, and still works in that process.
    """
    for file in files_used(pyfunc.__name__, claimline.__name__):
        target = folder / "claimline" / file.relative_to(PACKAGE)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
