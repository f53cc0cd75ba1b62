"""WiCE (Kamoi et al., 2023): Wikipedia's sentences against the whole page that each one cites.

`partially_supported` means that the page lacks a part of the claim, and not that the claim misleads.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus, Download
from claimline.corpora.support.screening import Page, add_with_documents
from claimline.corpora.support.splits import learning_split
from claimline.text.files import Text, read_json_lines
from claimline.text.spelling import tidied

_ADDRESS = "https://raw.githubusercontent.com/ryokamoi/wice/ddeb6c183665e2a20c5f03c5aa07f03888b9870f/data"
_TEST, _MARKED = "entailment_retrieval/claim/dev.jsonl", "non_supported_tokens/train.jsonl"
_LABELS = {"supported": "supported", "partially_supported": "partly-unproven", "not_supported": "unsupported"}
_OPENS_A_PHRASE = frozenset(("in", "on", "at", "by", "for", "from", "with", "after", "during", "since", "and", ","))
_FEWEST_WORDS = 4


class _Meta(BaseModel):
    id: Text


class _Record(BaseModel):
    claim: Text
    evidence: list[Text]
    label: Literal["supported", "partially_supported", "not_supported"]
    meta: _Meta
    supporting_sentences: list[list[int]] = []
    claim_tokens: list[Text] = []
    non_supported_spans: list[bool] = []


def read_wice(folder: Path, _: Mapping[str, str], documents: int) -> list[ClaimSet]:
    """The published `dev` is our test split. Training claims are those whose unsupported words are marked."""
    corpus = ClaimSet()
    for published, flat in ((_MARKED, "non_supported_tokens_train.jsonl"), (_TEST, "dev.jsonl")):
        nested = CORPUS.file_named(folder, published)
        path = nested if nested.is_file() else CORPUS.file_named(folder, flat)
        for row, record in read_json_lines(path, _Record):
            split = "test" if published == _TEST else learning_split(record.meta.id.partition("-")[0])
            wordings = {"": (record.claim, _LABELS[record.label])}
            if split != "test" and (rest := supported_rest(record.claim_tokens, record.non_supported_spans)):
                wordings["-rest"] = (rest, "supported")
            for suffix, (text, label) in wordings.items():
                claim = SourceClaim(f"wice-{record.meta.id}{suffix}", "wice", text, label, split, path.name, row)
                marked = {at for chosen in record.supporting_sentences for at in chosen}
                if not suffix:
                    flagged = zip(record.claim_tokens, record.non_supported_spans, strict=False)
                    claim.shown = " ".join(token for token, unsupported in flagged if not unsupported)
                claim.deciding = [sentence for at, sentence in enumerate(record.evidence) if at in marked]
                add_with_documents(corpus, claim, [Page("cited page", "\n\n".join(record.evidence))], documents)
    return [corpus]


def supported_rest(tokens: list[str], unsupported: list[bool]) -> str | None:
    """The claim without its unsupported words, where they are all in a closing phrase that can go as a whole."""
    first = next((at for at, marked in enumerate(unsupported) if marked), None)
    if first is None:
        return None
    cut = next((at for at in (first - 1, first) if at >= _FEWEST_WORDS and tokens[at] in _OPENS_A_PHRASE), None)
    return None if cut is None else tidied(" ".join(tokens[:cut]).replace(" - ", "-")).rstrip(",") + "."


CORPUS = Corpus(
    title="WiCE",
    credit="Kamoi et al., 2023",
    terms="ODC-BY; its text, CC BY-SA",
    commercial=True,
    trains=["judge"],
    files=["dev.jsonl*", f"{_TEST}*"],
    obtain=f"Take data/{_TEST} and data/{_MARKED}, with their folders, from https://github.com/ryokamoi/wice",
    downloads=[
        Download(_ADDRESS, _TEST, "67531ca79bde4c81d3752fb69d9cb0d3d6763de5c3028f548b83ef053a6f8042"),
        Download(_ADDRESS, _MARKED, "04591c07fdeead5a3962579084bc319b3292fdb9e8704ccd7daf842c2e026be7"),
    ],
    read_claims=read_wice,
    shares_evidence=True,
)
