"""Reviews as the next run reads them."""

import json
import shutil
import warnings
from collections.abc import Iterable
from pathlib import Path

from claimline.labels import UNVERIFIED
from claimline.serving.reviews.records import Checked
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import digest, file_digest

TRAINING_FILE = Path("data/incoming/reviews.jsonl")


def write_training_file(path: Path, claims: Iterable[Checked]) -> None:
    """`claims` come in the order of their reviews. For one claim on the same evidence, the last counts."""
    lines: dict[str, str] = {}
    for checked in claims:
        claim, review = checked.result["claim"], checked.review
        evidence = [document.text for document in checked.documents]
        if review is None or not evidence:
            continue
        key = f"review-{digest(claim, evidence)[:16]}"
        lines.pop(key, None)
        if review.rating != UNVERIFIED:
            row = {"id": key, "claim": claim, "evidence": evidence, "rating": review.rating, "date": review.date}
            lines[key] = json.dumps(row) + "\n"
    if lines:
        write_if_changed(path, "".join(lines.values()))
    else:
        path.unlink(missing_ok=True)


def set_aside(path: Path, folder: Path) -> None:
    """A training file with no store behind it may be the only copy of its rows."""
    if path.is_file():
        folder.mkdir(exist_ok=True)
        kept = shutil.move(path, folder / f"found-{file_digest(path)[:8]}.jsonl")
        warnings.warn(
            f"{path} is not from the reviews stored here, and is now {kept}. "
            f"To train on it, put it in {path.parent} under another name.",
            stacklevel=2,
        )
