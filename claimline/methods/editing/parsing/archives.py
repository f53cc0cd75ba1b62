"""From the name of an AllenNLP archive to a file."""

import sys
from pathlib import Path

import pooch
from platformdirs import user_cache_path

from claimline.errors import ClaimlineError, InputError
from claimline.methods.editing.parsing.settings import TaggerSettings

AFFECTS_RESULTS = False


def fetch_archives(settings: TaggerSettings, workspace: Path) -> list[Path]:
    """The role labeller's, then the constituency parser's."""
    return [_fetch(getattr(settings, name), name, workspace) for name in ("roles_archive", "constituents_archive")]


def _fetch(given: str, parameter: str, workspace: Path) -> Path:
    remedy = f"name the archive's file under train_tagger.{parameter} in params.yaml."
    if not given.startswith(("http://", "https://")):
        if not (path := workspace / Path(given).expanduser()).is_file():
            raise InputError(f"{path} is not a file. Put it there, or {remedy}")
        return path
    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=60)
    try:
        return Path(pooch.retrieve(given, None, path=user_cache_path("claimline") / "archives", downloader=downloader))
    except OSError as error:
        raise ClaimlineError(
            f"{given} could not be downloaded ({type(error).__name__}). Fetch it, and {remedy}"
        ) from None
