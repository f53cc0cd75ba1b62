"""The words of a scanned page, by Tesseract."""

import csv
import io
import os
import shutil
import subprocess
from itertools import groupby
from operator import itemgetter
from statistics import fmean, median

import pypdfium2

from claimline.documents.layout.pages import Word
from claimline.documents.pdf_redactions import marked_for_redaction

_PIXELS_A_POINT = 300 / 72
_LONGEST_SIDE = 5_000
_SECONDS_A_PAGE = 120
_LEAST_CONFIDENCE = 60
"""Of 100. A photograph or handwriting gives words too, but unsure ones."""


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognised_words(page: pypdfium2.PdfPage) -> list[Word]:
    """None, if Tesseract fails or is unsure of the page."""
    scale = min(_PIXELS_A_POINT, _LONGEST_SIDE / max(*page.get_size(), 1))
    image = io.BytesIO()
    bitmap = page.render(scale=scale, grayscale=True)
    for box in marked_for_redaction(page):
        bitmap.to_numpy()[box.pixels(bitmap.get_posconv(page))] = 0
    bitmap.to_pil().save(image, "PPM")
    command = ["tesseract", "stdin", "stdout", "--dpi", str(round(72 * scale)), "--psm", "6", "tsv"]
    try:
        # Its threads cost more than they gain.
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        table = subprocess.run(
            command, input=image.getvalue(), capture_output=True, timeout=_SECONDS_A_PAGE, env=environment, check=True
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        return []
    rows = csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE)
    found = [row for row in rows if (row["text"] or "").strip(" |_")]
    if not found or fmean(float(row["conf"]) for row in found) < _LEAST_CONFIDENCE:
        return []
    # Heights vary with a word's letters, so the whole page gets one size.
    size = round(1.3 * median(int(row["height"]) for row in found) / scale + 0.1, 1)
    words = []
    for _, group in groupby(found, itemgetter("block_num", "par_num", "line_num")):
        line = list(group)
        baseline = median(int(row["top"]) + int(row["height"]) for row in line) / scale
        for row in line:
            left, width = int(row["left"]) / scale, int(row["width"]) / scale
            words.append(Word(row["text"].strip(), left, left + width, baseline, size))
    return words
