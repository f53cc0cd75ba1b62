"""The script that MLflow stores in place of a pickle."""

from mlflow.models import set_model

from claimline.registry.pyfunc import ClaimlineModel

set_model(ClaimlineModel())
