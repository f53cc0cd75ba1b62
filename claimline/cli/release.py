from argparse import Namespace
from pathlib import Path

from claimline.cli.output import print_json, print_lines
from claimline.corpora.incoming.ledger import INCOMING, Held, Ledger
from claimline.errors import InputError
from claimline.flows.workspace.locking import exclusive, require_workspace
from claimline.flows.workspace.releases import note_released


def main(options: Namespace) -> None:
    workspace = options.workspace.resolve()
    require_workspace(workspace)
    released = _release(workspace, options.files) if options.files else []
    held = Ledger.read(workspace).quarantined
    if options.json:
        listed = [batch.model_dump() | {"rows": len(batch.rows)} for batch in held]
        print_json({"released": [batch.file for batch in released], "quarantined": listed})
        return
    lines = [f"Released {len(batch.rows):,} rows of {batch.file}. The next run tries them again." for batch in released]
    lines += [
        f"{batch.file}: {len(batch.rows):,} rows came with version {batch.version}, and {batch.reason}."
        for batch in held
    ]
    print_lines(lines or ["Nothing is in quarantine."])


def _release(workspace: Path, files: list[str]) -> list[Held]:
    with exclusive(workspace, "release"):
        ledger, released = Ledger.read(workspace), []
        for file in files:
            names = (file, Path(file).as_posix().rpartition(f"{INCOMING.as_posix()}/")[2])
            if not (matching := [batch for batch in ledger.quarantined if batch.file in names]):
                raise InputError(f"{file} is not in quarantine. `claimline release` lists what is.")
            released += matching
        rows = {row for batch in released for row in batch.rows}
        note_released(workspace, rows)
        ledger.releasing(rows).write(workspace)
    return released
