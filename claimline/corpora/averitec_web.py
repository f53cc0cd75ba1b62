"""AVeriTeC's test claims with the sentences that HerO (Yoon et al., 2024) found on the web. For scoring only."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from claimline.corpora import averitec
from claimline.corpora.support.claims import ClaimSet
from claimline.corpora.support.corpus import Corpus, Download
from claimline.corpora.support.screening import Page, attach_documents
from claimline.errors import InputError
from claimline.text.files import Text, read_json

_ADDRESS = (
    "https://raw.githubusercontent.com/ssu-humane/HerO/9840dfaa1cc48de5d2de11c28ab1ba99f06cb66a/data_store/baseline"
)
_FILE = "dev_veracity_prediction_8b.json"


class _Found(BaseModel):
    answer: Text
    url: Text


class _Record(BaseModel):
    claim: Text
    evidence: list[_Found]


def read_web_evidence(folder: Path, _: Mapping[str, str], documents: int) -> list[ClaimSet]:
    """The file has only HerO's own verdicts. The labels are AVeriTeC's, in this folder or in `averitec` beside it."""
    path = CORPUS.file_named(folder, _FILE)
    places = [CORPUS.file_named(place, "dev.json") for place in (folder, folder.parent / "averitec")]
    labels = next(filter(Path.is_file, places), places[0])
    labelled, found = read_json(labels, list[averitec.Record]), read_json(path, list[_Record])
    if [each.claim for each in labelled] != [each.claim for each in found]:
        raise InputError(f"{path} does not hold the claims of {labels}, in their order. Replace it with a whole copy.")
    corpus = ClaimSet()
    for row, (record, searched) in enumerate(zip(labelled, found, strict=True), 1):
        claim = record.as_claim(f"averitec-web-{row}", "averitec_web", "test", path.name, row)
        attach_documents(corpus, claim, [Page(each.url, each.answer.strip()) for each in searched.evidence], documents)
        corpus.add(claim)
    return [corpus]


CORPUS = Corpus(
    title="AVeriTeC with web evidence",
    credit="Yoon et al., 2024, on AVeriTeC",
    terms="CC BY-NC 4.0",
    trains=[],
    files=[f"{_FILE}*"],
    obtain=f"Take data_store/baseline/{_FILE} from https://github.com/ssu-humane/HerO, and AVeriTeC's dev.json",
    downloads=[Download(_ADDRESS, _FILE, "ac2839c24b8d0380890ead8d3438c73a00d826a266cc7daee5cb61f3a81154df")],
    read_claims=read_web_evidence,
)
