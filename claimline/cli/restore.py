from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict

from claimline.cli.output import command_line, print_json
from claimline.config.params_file import keep_as_chosen, update_params
from claimline.errors import InputError
from claimline.flows.workspace.files import refresh, source_folders
from claimline.flows.workspace.locking import exclusive
from claimline.flows.workspace.restoring import restore
from claimline.registry.connection import Registry
from claimline.registry.records import required
from claimline.registry.versions import find_version


def main(options: Namespace) -> None:
    workspace = options.workspace.resolve()
    with exclusive(workspace, "restore"):
        registry = Registry.open(options.registry, workspace)
        with registry.explained():
            version = find_version(registry, options.version)
            lock, params = (required(registry, version, name) for name in ("dvc.lock", "params.yaml"))
        # So that the parameters which are set aside can be moved back. Faulty ones are set aside as they are.
        with suppress(InputError):
            update_params(workspace / "params.yaml")
        done = restore(workspace, lock, params)
        keep_as_chosen(workspace / "params.yaml")
        # A corpus that only the study reads is no input of a version, and a run still asks for its folder.
        for folder in source_folders(workspace, refresh(workspace)).values():
            if folder.resolve().is_relative_to(workspace):
                folder.mkdir(parents=True, exist_ok=True)
    if options.json:
        print_json({"version": int(version.version), **asdict(done)})
        return
    print(f"Restored the inputs of claimline/{version.version}, by writing {done.files:,} files. No alias has moved.")
    if done.set_aside:
        print(f"What stood in their place is in {done.set_aside}.")
    for path in done.changed_elsewhere:
        print(f"{path} lies outside the workspace, and has changed. `claimline lineage` lists the files used.")
    if done.not_kept:
        print(f"The cache no longer holds {len(done.not_kept)} outputs, which the next run makes again.")
    print(f"Next: {command_line(options.workspace, 'run', '--dry')}")
