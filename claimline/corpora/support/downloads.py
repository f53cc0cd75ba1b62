"""The public corpora, from their authors' own addresses."""

import sys
from pathlib import Path
from urllib.parse import quote

import pooch

from claimline.corpora.support.catalogue import CORPORA
from claimline.errors import ClaimlineError

PUBLIC_FILES = [(name, item) for name, corpus in CORPORA.items() for item in corpus.downloads]


def download_public(sources: Path) -> None:
    """Fetch each file into `sources/<corpus>/`. A file takes its name only when it is whole and its checksum holds."""
    pooch.get_logger().setLevel("ERROR")
    for number, (corpus, item) in enumerate(PUBLIC_FILES, 1):
        url, target = f"{item.address}/{quote(item.file)}", sources / corpus / item.file
        print(f"Downloading {corpus}/{item.file} ({number} of {len(PUBLIC_FILES)})", file=sys.stderr)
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
