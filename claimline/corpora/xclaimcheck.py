"""XClaimCheck (Kao and Yen, 2024): the topics and split of PolitiFact articles, with no text of its own."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from claimline.corpora.support.claims import article_key
from claimline.corpora.support.corpus import Corpus, Download
from claimline.errors import InputError
from claimline.text.files import Text, read_json

_ADDRESS = "https://raw.githubusercontent.com/NYCU-NLP-Lab/XClaimCheck/d636f323a899d998c4e8868e0618315087748cf3"
# One topic folder a domain is enough, since each repeats its whole domain's lists.
_SPLIT_SUMS = {
    "Domain_1/Economy/training.json": "614c7067c3a010e061894efb73d1a5dfcbdeeaa9ae05d3d394c1a812fdcab5a0",
    "Domain_1/Economy/validation.json": "c8d6ab72cf1afbbfdaa3dee14ba036f50ffd779ef51ce7648b5b2dd594c172cd",
    "Domain_1/Economy/test.json": "8aa7f4670d422ceb9f4d593f5a0bd8898869f64325f5d1cd7cfc07f9303a063d",
    "Domain_2/Jobs/training.json": "78b96d2e345f70fbcc66f2f765423833628a57ad49ea6470b4442f6ba2898b11",
    "Domain_2/Jobs/validation.json": "b7e9548484b0b5c1051b1c392fe6c79aeb6d30a266273512ac26d98701c40f0c",
    "Domain_2/Jobs/test.json": "4592db765b44379097303deb63212910ea5ef9271cc6f1dc0fef2a4137438346",
    "Domain_3/LGBTQ/training.json": "3efbf23982c31b4465c5f32d70672e1edfbf65b500b8e1379c7e8a3ab59d8a23",
    "Domain_3/LGBTQ/validation.json": "27375850bcefe9c3039f295e91b002ad178a6a309d133f415d5ec7efd2189748",
    "Domain_3/LGBTQ/test.json": "afdb6c1fba2258f19feea215710c6e0b56c68ed7df24e3ddfa0614f1789c7054",
    "Domain_4/Energy/training.json": "563311825e1b546352a3c748a115beb6a1c39ffc7205ad0ecd71dc0a050de4ce",
    "Domain_4/Energy/validation.json": "3fc6196bd17f22425c8169880a59c01ab7a56c64db2bfd95951e61b667465d17",
    "Domain_4/Energy/test.json": "61d678f1a094cd35c63606c0ac10740c8fba2774dcdbe47eb34985ed03d10662",
    "Domain_5/History/training.json": "03737dbcb048c963d178a43fbe8e63736170be0cc08c0a25ae90f167f63aef63",
    "Domain_5/History/validation.json": "ddbb3216cc84c0c0c411bab3c58c5f1235efd0cd0ba508abee72210da0295247",
    "Domain_5/History/test.json": "87bf835770d1fa0419e71fab82e5aa35fa7c636c21347640340bfe054dc3128d",
}
_SPLIT_FILES = {"train": "training.json", "validation": "validation.json", "test": "test.json"}


@dataclass(frozen=True)
class Listing:
    article: str
    split: str
    topics: list[str]


class _Entry(BaseModel):
    url: Text
    topics: list[Text]


def read_xclaimcheck(folder: Path) -> list[Listing]:
    entries = read_json(folder / "id_topics.json", dict[str, _Entry])
    split_of: dict[str, str] = {}
    for split, name in _SPLIT_FILES.items():
        # Every topic folder repeats its whole domain's list, so the folders say nothing about topics.
        for path in sorted(folder.glob(f"XClaimCheck_dataset/*/*/{name}")):
            split_of |= {str(claim_id): split for claim_id in read_json(path, list[str | int])}
    if unsplit := [claim_id for claim_id in entries if claim_id not in split_of]:
        raise InputError(
            f"{folder / 'XClaimCheck_dataset'} gives no split for {len(unsplit):,} claims of id_topics.json, "
            f"such as {unsplit[0]}. Replace the folder with a whole copy."
        )
    listings: dict[str, Listing] = {}
    for claim_id, entry in entries.items():
        article = article_key(entry.url)
        listings.setdefault(article, Listing(article, split_of[claim_id], entry.topics))
    return list(listings.values())


CORPUS = Corpus(
    title="XClaimCheck",
    credit="topics and splits by Kao and Yen, 2024",
    terms="MIT",
    commercial=True,
    trains=[],
    files=["*.json", "XClaimCheck_dataset"],
    obtain="Take id_topics.json and XClaimCheck_dataset/ from https://github.com/NYCU-NLP-Lab/XClaimCheck",
    downloads=[
        Download(_ADDRESS, "id_topics.json", "c5eceb009703d32b99160544e34da293b9f222b664bcbdd4576b2b944149c967"),
        *(Download(_ADDRESS, f"XClaimCheck_dataset/{file}", sha256) for file, sha256 in _SPLIT_SUMS.items()),
    ],
)
