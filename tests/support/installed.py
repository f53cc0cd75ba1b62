"""Other Claimlines than the checkout's: a copy to edit, and a release from git's history."""

import io
import shutil
import subprocess
import tarfile

import pytest

from claimline.system.fingerprints import PACKAGE
from programs import CHECKOUT


def copy_of_package(site):
    """A program imports it if `site` is its PYTHONPATH."""
    return shutil.copytree(PACKAGE, site / "claimline")


def released_code(commit, site):
    archive = subprocess.run(["git", "archive", commit], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        pytest.fail(f"The release {commit} is not in this checkout's history. Fetch it with `git fetch --unshallow`.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(site, filter="tar")
    return site
