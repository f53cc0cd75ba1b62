"""VitaminC (Schuster et al., 2021): claims against a Wikipedia sentence before and after a real revision.

Only its publisher's test file is read, which the usual NLI models have not seen. We split that by page.
"""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus, Download
from claimline.corpora.support.screening import Page, add_with_documents
from claimline.corpora.support.splits import split_of
from claimline.errors import InputError
from claimline.text.files import Text, decode, json_lines, read_json_lines, reading
from claimline.text.spelling import tidied

_ADDRESS = (
    "https://raw.githubusercontent.com/TalSchuster/talschuster.github.io/"
    "152c9639f1e33ca295d0776b618c17884088f72f/static"
)
_ARCHIVE, _MEMBER = "vitaminc_real.zip", "vitaminc_real/test.jsonl"
_LABELS = {"SUPPORTS": "supported", "REFUTES": "refuted", "NOT ENOUGH INFO": "unproven"}


class _Record(BaseModel):
    claim: Text
    evidence: Text
    page: Text
    case_id: Text = ""
    label: Literal["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]


def read_vitaminc(folder: Path, _: Mapping[str, str], documents: int) -> list[ClaimSet]:
    """The claims of one revision differ in one fact, so the one that a sentence supports corrects the other."""
    path, corpus = CORPUS.files_in(folder)[0], ClaimSet()
    records = _records(path)
    supported = {(each.case_id, each.evidence): each.claim for _, each in records if each.label == "SUPPORTS"}
    for row, record in records:
        label, split = _LABELS[record.label], split_of(record.page)
        claim = SourceClaim(f"vitaminc-{row}", "vitaminc", tidied(record.claim), label, split, path.name, row)
        if record.label == "REFUTES":
            claim.correction = tidied(supported.get((record.case_id, record.evidence), ""))
        add_with_documents(corpus, claim, [Page("Wikipedia", tidied(record.evidence), record.page)], documents)
    return [corpus]


def _records(path: Path) -> list[tuple[int, _Record]]:
    if path.suffix.lower() != ".zip":
        return read_json_lines(path, _Record)
    with reading(path), zipfile.ZipFile(path) as archive:
        if _MEMBER not in archive.namelist():
            raise InputError(f"{path} lacks {_MEMBER}. Replace it with the published archive.")
        return json_lines(decode(archive.read(_MEMBER)), str(path), _Record)


CORPUS = Corpus(
    title="VitaminC",
    credit="Schuster, Fisch and Barzilay, 2021",
    terms="CC BY-SA 3.0",
    commercial=True,
    trains=["judge", "editor"],
    files=[_ARCHIVE, "test.jsonl*", _MEMBER],
    obtain=f"Take {_ARCHIVE} from https://github.com/TalSchuster/VitaminC",
    downloads=[Download(_ADDRESS, _ARCHIVE, "04cce67d000a61fd83885d68924210dd08f3d0ac91fde9f5a4b0bfb768339418")],
    read_claims=read_vitaminc,
    shares_evidence=True,
)
