"""Wrong claims, each with its evidence and its smallest correction. They are invented, and model-written."""

import re
from difflib import SequenceMatcher

from pydantic import BaseModel

from claimline.system.digests import fraction
from claimline.system.fingerprints import PACKAGE
from claimline.text.files import read_json_lines

_HELD_OUT_SHARE = 0.04
_QUALIFIER_WORDS = 3


class Corrected(BaseModel):
    claim: str
    evidence: str
    correction: str

    @property
    def only_qualifies(self) -> bool:
        """Whether the correction keeps all of the claim and adds a fact, which makes the claim a half-truth."""
        before, after = (re.findall(r"\w+", text.lower()) for text in (self.claim, self.correction))
        kinds = {kind for kind, *_ in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()}
        denies = "but" not in after and {"not", "no", "never"} & set(after) - set(before)
        return kinds == {"equal", "insert"} and len(after) - len(before) >= _QUALIFIER_WORDS and not denies


def read_corrected(*, held_out: bool = False) -> list[Corrected]:
    """No model learns from those that are held out."""
    rows = read_json_lines(PACKAGE / "resources/lessons/corrections.jsonl", Corrected)
    return [each for _, each in rows if (fraction(each.claim) < _HELD_OUT_SHARE) == held_out]
