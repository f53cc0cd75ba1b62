import os
from argparse import Namespace
from dataclasses import asdict

from claimline.cli.output import print_json, print_table
from claimline.flows.workspace.cleaning import clean_caches, clean_versions
from claimline.flows.workspace.locking import exclusive
from claimline.registry.connection import Registry


def main(options: Namespace) -> None:
    workspace = options.workspace.resolve()
    with exclusive(workspace, "prune"):
        # First, since on a full disk the registry cannot be written to.
        freed = clean_caches(workspace, keep_calls=options.keep_calls, dry=options.dry)
        if options.registry or os.environ.get("MLFLOW_TRACKING_URI") or (workspace / "mlflow.db").is_file():
            registry = Registry.open(options.registry, workspace)
            with registry.explained():
                freed += clean_versions(workspace, registry, dry=options.dry)
    if options.json:
        print_json({"dry": options.dry, "freed": list(map(asdict, freed))})
        return
    rows = [*((item.what, item.bytes) for item in freed), ("in all", sum(item.bytes for item in freed))]
    print_table(["would free" if options.dry else "freed", "MB"], [[what, f"{size / 1e6:,.0f}"] for what, size in rows])
