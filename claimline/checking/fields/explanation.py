from dataclasses import asdict
from typing import Any

from claimline.checking.pipeline import Batch
from claimline.methods.explaining.workings import workings_of


def explanation(batch: Batch) -> list[dict[str, Any]]:
    return [
        workings_of(finding, batch.models.verifier.judge) | {"corrections": list(map(asdict, trials))}
        for finding, trials in zip(batch.findings, batch.trials, strict=True)
    ]
