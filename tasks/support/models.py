"""A stage's access to models."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from claimline.inference.models.files import holds_model
from claimline.inference.models.hub import fetch
from claimline.inference.runtime import Runtime
from claimline.inference.settings import RuntimeSettings
from claimline.tasks.support.code import DASK_VARIABLE, STORE
from claimline.tasks.support.stage import Stage


def pretrained(stage: Stage, role: str) -> Path:
    return fetch(stage.value(f"models.{role}"), f"models.{role}", Path())


def nli_folder(stage: Stage) -> Path:
    """The model of `train_nli`, if that trained one."""
    trained = stage.input("models/nli")
    return trained if holds_model(trained) else pretrained(stage, "nli")


def runtime_for(stage: Stage, split: str) -> Runtime:
    """Test rows are computed as `check` computes them, so that a reported figure is the served model's."""
    settings = stage.settings(RuntimeSettings, "runtime")
    return Runtime.choose(settings, exact=split == "test", store=STORE, scheduler=os.environ.get(DASK_VARIABLE))


def by_runtime(stage: Stage, claims: pd.DataFrame) -> Iterator[tuple[Runtime, pd.DataFrame]]:
    """Test rows apart from the others, where the two are computed differently."""
    exact, fast = runtime_for(stage, "test"), runtime_for(stage, "train")
    apart = (claims["split"] != "test") & (fast.weights_dtype != exact.weights_dtype)
    yield from ((runtime, rows) for runtime, rows in ((exact, claims[~apart]), (fast, claims[apart])) if len(rows))
