"""An MLflow run for each trained model."""

import json
import time
from collections.abc import Mapping
from pathlib import Path

from mlflow.entities import Dataset, DatasetInput, Metric, Param

from claimline.registry.connection import Registry
from claimline.system.digests import digest, folder_digest

_LOSS_POINTS = 200


def log_training(registry: Registry, stage: str, folder: Path, data: Mapping[str, str]) -> str:
    """Record the training that made `folder`, once, and return the run's id. `data` maps each input to its digest."""
    client, experiment = registry.client, registry.experiment()
    training_digest = digest(folder_digest(folder), data)
    if found := client.search_runs(
        [experiment], f"tags.digest = '{training_digest}' and attributes.status = 'FINISHED'"
    ):
        return found[0].info.run_id
    record = json.loads((folder / "training.json").read_bytes())
    run_id = registry.start_run(stage, stage=stage, digest=training_digest)
    now = int(time.time() * 1000)
    figures = record["metrics"] | {"rows": record["rows"], "rows_available": record["rows_available"]}
    losses = list(enumerate(record["losses"]))[:: len(record["losses"]) // _LOSS_POINTS + 1]
    client.log_batch(
        run_id,
        metrics=[
            *(Metric(name, value, now, 0) for name, value in figures.items()),
            *(Metric("loss", loss, now, step) for step, loss in losses),
        ],
        params=[Param(name, str(value)) for name, value in record["parameters"].items()],
    )
    log_data(registry, run_id, data)
    client.set_terminated(run_id)
    return run_id


def log_data(registry: Registry, run_id: str, data: Mapping[str, str]) -> None:
    datasets = [Dataset(name, md5, "local", json.dumps({"uri": name})) for name, md5 in data.items()]
    registry.client.log_inputs(run_id, [DatasetInput(dataset) for dataset in datasets])
