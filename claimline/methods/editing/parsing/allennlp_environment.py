"""AllenNLP's own environment. It needs Python 3.10 and PyTorch 1.12, so it cannot share Claimline's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

from claimline.errors import ClaimlineError, InputError

AFFECTS_RESULTS = False
PYTHON_VARIABLE = "CLAIMLINE_ALLENNLP_PYTHON"

_VERSION = "2.10.1"
_FOLDER = user_cache_path("claimline") / f"allennlp-{_VERSION}"
_PYTHON, _INSTALLED = _FOLDER / "bin" / "python", _FOLDER / "installed"
_OTHERWISE = f"or set {PYTHON_VARIABLE} to a Python that has allennlp-models {_VERSION} and spaCy's en_core_web_sm."


def worker_python() -> Path:
    given = os.environ.get(PYTHON_VARIABLE)
    python = Path(given).absolute() if given else _PYTHON
    if not (python if given else _INSTALLED).is_file():
        raise ClaimlineError(f"AllenNLP is not installed at {python}. Run `claimline allennlp`, {_OTHERWISE}")
    return python


def install() -> Path:
    """Python 3.10 and spaCy's model come from conda-forge, since pip has neither."""
    if _INSTALLED.is_file():
        return _PYTHON
    conda = shutil.which("micromamba")
    if conda is None:
        raise InputError(f"This needs micromamba on the PATH. Install it, {_OTHERWISE}")
    print(f"Installing AllenNLP {_VERSION} in {_FOLDER}. It takes about 3 GB.", file=sys.stderr)
    options = ["--yes", "--quiet", "--prefix", str(_FOLDER), "--override-channels", "--channel", "conda-forge"]
    packages = [f"allennlp=={_VERSION}", f"allennlp-models=={_VERSION}", "numpy<2"]
    for command in (
        [conda, "create", *options, "python=3.10", "pip"],
        [conda, "install", *options, "--no-deps", "--no-py-pin", "spacy-model-en_core_web_sm=3.4.0"],
        [str(_PYTHON), "-m", "pip", "install", "--quiet", *packages],
    ):
        if subprocess.run(command, stdout=sys.stderr).returncode:
            raise ClaimlineError(f"AllenNLP could not be installed: see the lines above. Try again, {_OTHERWISE}")
    _INSTALLED.touch()
    return _PYTHON
