"""Reviews as the next run reads them."""

import json
import shutil
import time
import warnings
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from claimline.corpora.incoming.ledger import REVIEWS
from claimline.labels import UNVERIFIED
from claimline.serving.reviews.fact_checks import Reviews
from claimline.serving.reviews.records import Checked
from claimline.serving.reviews.store import Store
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import digest, file_digest

_REST_FOR_EACH_SECOND = 20


class TrainingFile:
    """It is written apart from the reviews, so that saving one takes no longer however many there are."""

    def __init__(self, store: Store) -> None:
        self._store, self._path, self._lock = store, store.workspace / REVIEWS, Lock()
        self._last_digest = store.path.with_name("training-file.digest")
        self._stamp: str | None = None
        self._rests_until = 0.0

    def write(self) -> None:
        with self._lock:
            if not self._store.path.exists():
                _set_aside(self._path, self._store.path.parent)
                return
            started, stamp = time.monotonic(), Reviews(self._store.path).stamp()
            text = "".join(_lines(self._store.reviews()))
            if self._is_foreign(text):
                _set_aside(self._path, self._store.path.parent)
            if text:
                write_if_changed(self._path, text)
                write_if_changed(self._last_digest, file_digest(self._path))
            else:
                self._path.unlink(missing_ok=True)
            self._stamp, ended = stamp, time.monotonic()
            self._rests_until = ended + _REST_FOR_EACH_SECOND * (ended - started)

    def catch_up(self) -> None:
        """Only after a change, so that a file which `restore` has set aside stays away until then."""
        if Reviews(self._store.path).stamp() != self._stamp:
            self.write()

    def follow(self) -> bool:
        """For `repeating`. A long file is written less often, so that it takes little of the server's time."""
        if time.monotonic() >= self._rests_until:
            self.catch_up()
        return False

    def _is_foreign(self, text: str) -> bool:
        """Whether the file is neither the one that was last written, nor what is about to be."""
        if not self._path.is_file() or self._path.read_bytes() == text.encode():
            return False
        return not self._last_digest.is_file() or self._last_digest.read_text() != file_digest(self._path)


def _lines(claims: Iterable[Checked]) -> list[str]:
    """`claims` come in the order of their reviews. For one claim on the same evidence, the last counts."""
    lines: dict[str, str] = {}
    for checked in claims:
        claim, review = checked.result["claim"], checked.review
        evidence = [document.text for document in checked.documents]
        if review is None or not evidence or checked.result["error"]:
            continue
        key = f"review-{digest(claim, evidence)[:16]}"
        lines.pop(key, None)
        if review.rating != UNVERIFIED:
            row = {"id": key, "claim": claim, "evidence": evidence, "rating": review.rating, "date": review.date}
            # A correction may rest on evidence that was added after the rating.
            if checked.approved_correction and review.check == checked.work.check:
                row["correction"] = checked.approved_correction
            lines[key] = json.dumps(row) + "\n"
    return list(lines.values())


def _set_aside(path: Path, folder: Path) -> None:
    """A training file that did not come from this store may be the only copy of its rows."""
    if path.is_file():
        folder.mkdir(exist_ok=True)
        kept = shutil.move(path, folder / f"found-{file_digest(path)[:8]}.jsonl")
        warnings.warn(
            f"{path} is not as this server left it, and is now {kept}. "
            f"If it holds another desk's reviews, put it in {path.parent} under another name.",
            stacklevel=2,
        )
