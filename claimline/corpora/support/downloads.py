"""The public corpora, from their authors' own addresses."""

import sys
import time
from pathlib import Path
from urllib.parse import quote

import pooch

from claimline.corpora.support.catalogue import CORPORA
from claimline.errors import ClaimlineError
from claimline.system.fingerprints import installed_version
from claimline.system.retry_after import retry_after

PUBLIC_FILES = [(name, item) for name, corpus in CORPORA.items() for item in corpus.downloads]

_PAUSES = (2, 5, 15, 40)
_LONGEST_PAUSE = 120
_PASSING = (408, 429, 500, 502, 503, 504)
_REMEDY = "Try again, or fetch the corpora yourself and name their folder with --data."


def download_public(sources: Path) -> None:
    """Fetch each file into `sources/<corpus>/`. A file takes its name only when it is whole and its checksum holds."""
    pooch.get_logger().setLevel("ERROR")
    for number, (corpus, item) in enumerate(PUBLIC_FILES, 1):
        print(f"Downloading {corpus}/{item.file} ({number} of {len(PUBLIC_FILES)})", file=sys.stderr)
        _download(f"{item.address}/{quote(item.file)}", item.sha256, sources / corpus / item.file)


def _download(url: str, sha256: str, target: Path) -> None:
    # Zenodo refuses the HTTP library's own name, and asks each program for its name and version.
    headers = {"User-Agent": f"Claimline/{installed_version('claimline')}"}
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=60, headers=headers)
    for pause in (*_PAUSES, None):
        try:
            pooch.retrieve(url, f"sha256:{sha256}", fname=target.name, path=target.parent, downloader=downloader)
            return
        except OSError as error:
            # Only the HTTP library's errors have this. The others are this machine's, such as a full disk.
            if not hasattr(error, "response"):
                raise
            status = getattr(error.response, "status_code", None)
            cause = f"HTTP {status}" if status else type(error).__name__
            asked = retry_after(getattr(error.response, "headers", {}).get("Retry-After", "")) or 0
            if pause is None or status not in (None, *_PASSING) or asked > _LONGEST_PAUSE:
                raise ClaimlineError(f"{url} could not be downloaded ({cause}).\n{_REMEDY}") from None
            print(f"It failed ({cause}). Trying again in {max(pause, asked):.0f} s.", file=sys.stderr)
            time.sleep(max(pause, asked))
        except ValueError:
            raise ClaimlineError(f"{url} does not have the expected checksum, so it was not kept.\n{_REMEDY}") from None
