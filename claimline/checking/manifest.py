"""What a registered model is made of. Its folders stand beside its manifest."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from claimline.system.migrations import Migrations, Values


def _to_format_2(manifest: Values) -> None:
    """The manifest is the same. The code beside it has changed: see checking/carried_code.py."""


MIGRATIONS = Migrations[Values](_to_format_2)
FORMAT = MIGRATIONS.current
CHAIN = "claimline"
COMPONENTS = ("claimline-checker", "claimline-detector", "claimline-editor")


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    profile: str
    digest: str
    """Of everything that shapes a result: weights, settings and code."""
    fields: list[str]
    folders: list[str]
    settings: dict[str, dict[str, Any]]
    metrics: dict[str, float]
    requirements: list[str]
    servers: dict[str, dict[str, str]] = {}
    """The servers that the model calls, each with its `backend` and, for an LLM, its `model` and `url`."""

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        content = json.loads(path.read_bytes())
        MIGRATIONS.upgrade(content, content["name"])
        return cls.model_validate(content)

    def label(self, version: str) -> str:
        return f"{self.name}/{version} ({self.profile})"
