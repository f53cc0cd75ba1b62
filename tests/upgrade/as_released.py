"""A user's work under the release f5630f1. It runs with that release's code, so it imports that release's names."""

import contextlib
import io
import json
import shutil
from importlib import import_module
from pathlib import Path

from batches import drop, scrambled
from programs import set_params


def claimline(*arguments, output=None):
    with contextlib.redirect_stdout(output := output or io.StringIO()):
        code = import_module("claimline.cli.main").main(["-C", "workspace", *arguments])
    assert code in (0, 130), arguments
    return [json.loads(line) for line in output.getvalue().splitlines()] if "--json" in arguments else output.getvalue()


class Interrupted(io.StringIO):
    """Ctrl-C, at the first result. Its batch of 16 has been saved by then."""

    def write(self, _):
        raise KeyboardInterrupt


def review(workspace):
    store = import_module("claimline.reviews.store").Store(workspace)
    upload = import_module("claimline.reviews.records").Upload("desk.json", Path("claims.json").read_bytes())
    store.add_sheet(upload, import_module("claimline.reviews.sheets").read_sheet(upload))
    checker = import_module("claimline.serving.checker").Checker(
        import_module("claimline").load(registry=workspace), None
    )
    import_module("claimline.serving.backlog").check_some_rows(store, checker)
    store.review(1, "false")
    store.review(2, "mostly-true")


def main(given):
    workspace = Path("workspace").resolve()
    workspace.mkdir()
    claimline("init", ".")
    set_params(workspace, **given["parameters"])
    claimline("run")
    drop(workspace, "scrambled.csv", scrambled(given["batch"]))
    claimline("run")
    review(workspace)
    claimline("check", "--input", "claims.json", "--output", "out.json", "--json", output=Interrupted())
    shutil.copytree(workspace / "data/sample", "sample")
    for profile in ("cpu", "paper"):
        claimline("init", f"../{profile}", "--profile", profile, "--data", "sample")
    return {
        "answers": {
            number: claimline("check", "--input", "claims.json", "--model", number, "--json") for number in "12"
        },
        "lineage": claimline("lineage", "1", "--json")[0],
        "quarantine": claimline("release", "--json")[0],
        "export": claimline("export"),
    }


if __name__ == "__main__":
    Path("said.json").write_text(json.dumps(main(json.loads(Path("given.json").read_text()))))
