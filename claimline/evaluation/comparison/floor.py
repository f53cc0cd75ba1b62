"""What a version must beat when it has no rival: the controls of its own report."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from claimline.corpora.support.completeness import STAND_IN

_FEWEST = 25
"""With fewer claims a gain is noise, and a single claim is shuffled with itself."""


class Lead(BaseModel):
    control: str
    claims: int
    gain: float
    """The mean over the corpora that have this control, each weighed by its test claims."""

    @property
    def holds(self) -> bool:
        return self.gain > 0

    def __str__(self) -> str:
        return f"{self.gain:+.3f} against {self.control}"


def leads_in(metrics: Mapping[str, Any]) -> list[Lead]:
    """Of the verdict. The reader alone and the detector alone are parts of it, and no measure of chance.

    A lead with too few claims to tell is left out, unless no other has more.
    """
    gains = defaultdict(list)
    for corpus, scored in (*metrics["evidence"].items(), *metrics["detector"].items()):
        for control, figures in scored["systems"].items():
            if (
                figures.get("our_gain")
                and not control.endswith("-alone")
                and metrics["corpus_titles"][corpus] != STAND_IN
            ):
                gains[control].append((scored["claims"], figures["our_gain"]["value"]))
    leads = []
    for control, by_corpus in gains.items():
        claims = sum(count for count, _ in by_corpus)
        gain = sum(count * value for count, value in by_corpus) / claims
        leads.append(Lead(control=control, claims=claims, gain=round(gain, 4)))
    fewest = min(_FEWEST, max((lead.claims for lead in leads), default=0))
    return [lead for lead in leads if lead.claims >= fewest]
