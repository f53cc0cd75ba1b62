"""A stage's access to models."""

from pathlib import Path

from claimline.inference.hub import fetch
from claimline.inference.runtime import Runtime
from claimline.inference.settings import RuntimeSettings
from claimline.tasks.code import STORE
from claimline.tasks.stage import Stage


def pretrained(stage: Stage, role: str) -> Path:
    return fetch(stage.value(f"models.{role}"), f"models.{role}", Path())


def runtime_for(stage: Stage, split: str) -> Runtime:
    """Test rows are computed as `check` computes them, so that a reported figure is the served model's."""
    return Runtime.choose(stage.settings(RuntimeSettings, "runtime"), exact=split == "test", store=STORE)
