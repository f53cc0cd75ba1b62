"""The base of every section of params.yaml. Each subject keeps its own sections, so that they fingerprint apart."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
