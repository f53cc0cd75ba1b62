"""Claims with plain evidence and a known verdict. They measure a detector, and are never trained on."""

from typing import NamedTuple

from claimline.labels import VERDICTS
from claimline.system.fingerprints import PACKAGE
from claimline.text.files import read_json_lines


class Probe(NamedTuple):
    id: str
    claim: str
    evidence: str
    expected: str


def behaviour_probes() -> list[Probe]:
    """Invented and model-labelled. The three probes of a claim share its id."""
    return [
        Probe(f"behaviour-{row}", texts["claim"], texts[verdict], verdict)
        for row, texts in read_json_lines(PACKAGE / "resources/probes/behaviour.jsonl", dict[str, str])
        for verdict in VERDICTS
    ]
