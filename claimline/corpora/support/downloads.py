"""The public corpora, from their authors' own addresses."""

import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pooch

from claimline.errors import ClaimlineError

_LIAR = "https://raw.githubusercontent.com/Tariq60/LIAR-PLUS/c6a49c30c155685bcbad81bbbf18ae86db9d01bc/dataset"
_XCLAIMCHECK = "https://raw.githubusercontent.com/NYCU-NLP-Lab/XClaimCheck/d636f323a899d998c4e8868e0618315087748cf3"
_TAPACO = "https://zenodo.org/record/3707949/files"


@dataclass(frozen=True)
class Download:
    corpus: str
    address: str
    file: str
    sha256: str


# One topic folder a domain is enough, since each repeats its whole domain's lists.
_XCLAIMCHECK_SPLITS = {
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

PUBLIC_FILES = [
    Download("liar_plus", _LIAR, "train2.tsv", "16e43eb10f735cb7f7ed8afc58c97fdf92c788f392dcccbe8594530277a42325"),
    Download("liar_plus", _LIAR, "val2.tsv", "45fac5748e2da08898a4fda0cb02e4c107990a0111b4a6c3aed1956b38a309a2"),
    Download("liar_plus", _LIAR, "test2.tsv", "ce7fb35de76bf0c824e369e0fa4ab63405078ed178ecb02f181fc77dae3dec30"),
    Download(
        "paraphrases", _TAPACO, "tapaco_v1.0.zip", "b8463e8087df02ad1a077a12b8316a29fb1e2f3a8dac328841044611e75c67ff"
    ),
    Download(
        "xclaimcheck",
        _XCLAIMCHECK,
        "id_topics.json",
        "c5eceb009703d32b99160544e34da293b9f222b664bcbdd4576b2b944149c967",
    ),
    *(
        Download("xclaimcheck", _XCLAIMCHECK, f"XClaimCheck_dataset/{file}", sha256)
        for file, sha256 in _XCLAIMCHECK_SPLITS.items()
    ),
]


def download_public(sources: Path) -> None:
    """Fetch each file into `sources/<corpus>/`. A file takes its name only when it is whole and its checksum holds."""
    pooch.get_logger().setLevel("ERROR")
    for number, item in enumerate(PUBLIC_FILES, 1):
        url, target = f"{item.address}/{quote(item.file)}", sources / item.corpus / item.file
        print(f"Downloading {item.corpus}/{item.file} ({number} of {len(PUBLIC_FILES)})", file=sys.stderr)
        remedy = "Try again, or fetch the corpora yourself and name their folder with --data."
        try:
            downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=60)
            pooch.retrieve(url, f"sha256:{item.sha256}", fname=target.name, path=target.parent, downloader=downloader)
        except OSError as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else type(error).__name__
            raise ClaimlineError(f"{url} could not be downloaded ({cause}).\n{remedy}") from None
        except ValueError:
            raise ClaimlineError(f"{url} does not have the expected checksum, so it was not kept.\n{remedy}") from None
