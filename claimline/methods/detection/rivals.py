from pydantic import BaseModel

from claimline.system.fingerprints import PACKAGE
from claimline.text.files import read_json_lines


class Rivals(BaseModel):
    """Two claims that cannot both hold, each with evidence for it. They are invented, and model-written."""

    claim: str
    evidence: str
    rival_claim: str
    rival_evidence: str


def read_rivals() -> list[Rivals]:
    return [rivals for _, rivals in read_json_lines(PACKAGE / "resources/lessons/rivals.jsonl", Rivals)]
