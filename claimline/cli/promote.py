import warnings
from argparse import Namespace
from pathlib import Path

from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN, COMPONENTS
from claimline.cli.output import print_json
from claimline.config.params_file import load_params
from claimline.corpora.incoming.ledger import LEDGER, Ledger
from claimline.errors import ClaimlineError
from claimline.registry.champions import crown
from claimline.registry.connection import Registry
from claimline.registry.promotion import is_invented
from claimline.registry.records import lineage_of
from claimline.registry.terms import corpus_terms
from claimline.registry.versions import find_version


def main(options: Namespace) -> None:
    registry = Registry.open(options.registry, options.workspace)
    with registry.explained():
        version = find_version(registry, options.version)
        lineage = lineage_of(registry, version)
        crown(registry, version, "by `claimline promote`")
    ledger = Ledger.read(options.workspace)
    freed = lineage.frees(ledger.quarantined)
    released = [batch for batch in ledger.quarantined if freed.intersection(batch.rows)]
    if (options.workspace / LEDGER).is_file():
        ledger.releasing(freed).write(options.workspace)
    print_champion(version, options, released=[batch.file for batch in released])
    warn_of_terms(registry, version, options.workspace)


def print_champion(version: ModelVersion, options: Namespace, *, released: list[str]) -> None:
    components = {name: int(version.tags[f"component.{name}"]) for name in COMPONENTS}
    if options.json:
        print_json({"champion": int(version.version), "components": components, "released": released})
        return
    parts = ", ".join(f"{name}/{number}" for name, number in components.items())
    print(f"The champion is {CHAIN}/{version.version}, with {parts}.")
    if released:
        print(f"Released from quarantine, since it learned from them: {', '.join(released)}.")


def warn_of_terms(registry: Registry, version: ModelVersion, workspace: Path) -> None:
    """Never a refusal, since this may be the only way back from a champion that fails."""
    if not (path := workspace / "params.yaml").is_file():
        return
    name = f"{CHAIN}/{version.version}"
    try:
        if not (params := load_params(path)).terms.commercial:
            return
        with registry.explained():
            lineage = lineage_of(registry, version)
    except ClaimlineError as error:
        warnings.warn(f"{name} could not be held against terms.commercial. {error}", stacklevel=2)
        return
    remedy = f"`claimline lineage {version.version}` gives its terms, and `claimline run` trains one that keeps yours."
    used = {each.name for each in lineage.terms or ()}
    if barred := [each for each in params.barred if corpus_terms(each).name in used]:
        warnings.warn(
            f"{name} learned from {', '.join(barred)}, which terms.commercial rules out. {remedy}", stacklevel=2
        )
    elif not (is_invented(version) or lineage.keeps(params.terms)):
        warnings.warn(f"{name} may have learned from corpora that terms.commercial rules out. {remedy}", stacklevel=2)
