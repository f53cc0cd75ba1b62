"""The symmetric FEVER pairs (Schuster et al., 2019), in which neither side alone gives the label away."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from claimline.sources.catalogue import SOURCES
from claimline.text.files import Text, read_json_lines


class SymmetricPair(BaseModel):
    claim: Text
    evidence: Text = Field(validation_alias=AliasChoices("evidence", "evidence_sentence"))
    label: Annotated[Literal["SUPPORTS", "REFUTES"], BeforeValidator(lambda label: str(label).strip().upper())]


def read_fever_symmetric(folder: Path) -> list[SymmetricPair]:
    paths = SOURCES["fever_symmetric"].files_in(folder)
    return [pair for path in paths for _, pair in read_json_lines(path, SymmetricPair)]
