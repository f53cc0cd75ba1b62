"""From a pretrained model's name to a folder."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.utils import disable_progress_bars

from claimline.errors import ClaimlineError, InputError, TransientError
from claimline.inference.models.conversion import as_safetensors
from claimline.inference.models.files import OLD_WEIGHTS, PATTERNS, lacking, pooling_files

AFFECTS_RESULTS = False


def fetch(name: str, parameter: str, workspace: Path) -> Path:
    """`name` is a folder, or `owner/model@revision` on the Hugging Face hub, which is asked only once."""
    remedy = f"correct {parameter} in params.yaml: it takes owner/model@revision, or a folder."
    folder = workspace / Path(name).expanduser()
    if not folder.is_dir():
        if name.startswith((".", "/", "~")):
            raise InputError(f"{folder} is not a folder. Put the model there, or {remedy}")
        folder = _from_hub(name, remedy)
    if parts := lacking(folder):
        raise InputError(f"{name} lacks {', '.join(parts)}. Fetch the whole model, or {remedy}")
    return as_safetensors(folder)


def _from_hub(name: str, remedy: str) -> Path:
    repository, _, revision = name.partition("@")

    def snapshot(*more: str, local: bool) -> Path:
        download = partial(snapshot_download, repository, revision=revision or None, local_files_only=local)
        folder = Path(download(allow_patterns=[*PATTERNS, *more], ignore_patterns=["*/*"]))
        if pooling := pooling_files(folder):
            download(allow_patterns=pooling)
        return folder

    with suppress(OSError, ValueError):
        folder = snapshot(local=True)
        if all((folder / name).is_file() for name in pooling_files(folder)) and not lacking(folder):
            return folder
    print(f"Downloading {repository}", file=sys.stderr)
    if not sys.stderr.isatty():
        disable_progress_bars()
    try:
        folder = snapshot(local=False)
        return folder if any(folder.glob("*.safetensors")) else snapshot(OLD_WEIGHTS, local=False)
    except Exception as error:  # noqa: BLE001 - the hub's client lets its HTTP library's errors through
        status = getattr(
            getattr(error, "response", None) or getattr(error.__cause__, "response", None), "status_code", 0
        )
        if status:
            cause = f"the hub answered HTTP {status}"
        elif isinstance(error, ValueError):
            cause = "this is not a model's name"
        else:
            cause = getattr(error, "strerror", None) or "the hub is out of reach"
        transient = status == 429 or status >= 500 or cause == "the hub is out of reach"
        kind = TransientError if transient else ClaimlineError
        raise kind(f"{name} could not be downloaded ({cause}).\nCheck the connection, or {remedy}") from None
