"""A registered model, as MLflow loads it. This module and those that it imports travel with the model."""

from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.pyfunc import PythonModel

from claimline.checking.chain import Chain, columns, results
from claimline.checking.manifest import VERSION_FILE
from claimline.checking.pacing import paced
from claimline.text.requests import row_request


class ClaimlineModel(PythonModel):
    _skip_type_hint_validation = True

    def load_context(self, context: Any) -> None:
        manifest = Path(context.artifacts["manifest"])
        version = manifest.parent.parent / VERSION_FILE
        self.chain = Chain(manifest, version.read_text() if version.is_file() else "unregistered")

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """One row a claim, under the index of the input."""
        rows = enumerate(model_input.to_dict("records"), 1)
        requests = [row_request(row, number, f"row {number}") for number, row in rows]
        found = [result for batch in paced(requests) for result in results(self.chain, batch)]
        # As objects, because pandas would turn a null among texts into NaN.
        table = pd.DataFrame(found, columns=columns(self.chain), index=model_input.index, dtype=object)
        return table.astype({"needs_review": bool}) if "needs_review" in table else table
