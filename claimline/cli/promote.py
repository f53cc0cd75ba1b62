from argparse import Namespace

from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN, COMPONENTS
from claimline.cli.output import print_json
from claimline.corpora.incoming.ledger import LEDGER, Ledger
from claimline.registry.champions import crown
from claimline.registry.connection import Registry
from claimline.registry.records import lineage_of
from claimline.registry.versions import find_version


def main(options: Namespace) -> None:
    registry = Registry.open(options.registry, options.workspace)
    with registry.explained():
        version = find_version(registry, options.version)
        learned = lineage_of(registry, version).rows
        crown(registry, version, "by `claimline promote`")
    ledger = Ledger.read(options.workspace)
    released = [batch for batch in ledger.quarantined if learned.intersection(batch.rows)]
    if (options.workspace / LEDGER).is_file():
        ledger.releasing(learned).write(options.workspace)
    print_champion(version, options, released=[batch.file for batch in released])


def print_champion(version: ModelVersion, options: Namespace, *, released: list[str]) -> None:
    components = {name: int(version.tags[f"component.{name}"]) for name in COMPONENTS}
    if options.json:
        print_json({"champion": int(version.version), "components": components, "released": released})
        return
    parts = ", ".join(f"{name}/{number}" for name, number in components.items())
    print(f"The champion is {CHAIN}/{version.version}, with {parts}.")
    if released:
        print(f"Released from quarantine, since it learned from them: {', '.join(released)}.")
