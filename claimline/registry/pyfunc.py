"""The script that MLflow stores with a model, in place of a pickle. A version of format 1 imports this class by name.

The process that loads it may have imported another release's Claimline, or another version's. So nothing is imported
from there, and the version's own files decide how it is run.
"""

import json
import warnings
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.models import set_model
from mlflow.pyfunc import PythonModel

VERSION_FILE = "claimline-version.txt"
"""Added at the root of an MLflow model once the registry has numbered it."""


class ClaimlineModel(PythonModel):
    _skip_type_hint_validation = True

    def load_context(self, context: Any) -> None:
        file = Path(context.artifacts["manifest"])
        root, manifest = file.parents[1], json.loads(file.read_bytes())
        version = (root / VERSION_FILE).read_text() if (root / VERSION_FILE).is_file() else "unregistered"
        self._columns = ["id", "claim", *manifest["fields"], "model", "error"]
        self._call = _opener(root).open_version(file, version)
        if manifest["profile"] == "sample":
            name = f"{manifest['name']}/{version} (sample)"
            warnings.warn(f"{name} learned from invented data. Do not rely on its results.", stacklevel=2)

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """One row a claim, under the index of the input."""
        found = self._call("predict", model_input.to_dict("records"))
        # As objects, because pandas would turn a null among texts into NaN.
        table = pd.DataFrame(found, columns=self._columns, index=model_input.index, dtype=object)
        return table.astype({"needs_review": bool}) if "needs_review" in table else table


def _opener(root: Path) -> Any:
    carried = root / "code" / "claimline" / "checking/carried_code.py"
    if not carried.is_file():
        from claimline.checking import carried_code

        return carried_code
    spec = spec_from_file_location("claimline_carried_code", carried)
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    return module


set_model(ClaimlineModel())
