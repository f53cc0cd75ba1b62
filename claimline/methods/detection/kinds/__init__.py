"""One module for each value of train_detector.kind. It names its subclass of `Detector` as DETECTOR."""

from importlib import import_module
from pathlib import Path

from claimline.errors import ClaimlineError
from claimline.inference.runtime import Runtime
from claimline.methods.detection.detector import Detector
from claimline.system.fingerprints import PACKAGE

_KINDS = [path.stem for path in PACKAGE.glob("methods/detection/kinds/*.py")]
_FILE = "kind.txt"


def new_detector(kind: str, folder: Path, runtime: Runtime) -> Detector:
    """One that is yet to be trained."""
    (folder / _FILE).write_text(kind)
    return load_detector(folder, runtime)


def load_detector(folder: Path, runtime: Runtime) -> Detector:
    kind = (folder / _FILE).read_text()
    if kind not in _KINDS:
        raise ClaimlineError(f"{folder} holds a detector of the unknown kind {kind}. Train it again.")
    return import_module(f"{__name__}.{kind}").DETECTOR(folder, runtime)
