"""What every training stage leaves beside its weights."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from claimline.settings import Settings
from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage


def record_training(
    stage: Stage,
    folder: str,
    settings: Settings,
    *,
    base_model: str,
    rows: int,
    rows_available: int,
    keys: Iterable[str],
    metrics: Mapping[str, float],
    losses: Sequence[float] = (),
) -> None:
    """`keys` identify every text that shaped the model, in training or in validation. `evaluate` gates on them."""
    record = {
        "parameters": {"base_model": base_model, **settings.model_dump()},
        "rows": rows,
        "rows_available": rows_available,
        "metrics": {name: round(value, 4) for name, value in metrics.items()},
        "losses": [round(loss, 4) for loss in losses],
    }
    stage.write_json(f"{folder}/training.json", record)
    stage.write(f"{folder}/trained_on.parquet", pd.DataFrame({"key": sorted(set(keys))}), gates.filled("key"))
