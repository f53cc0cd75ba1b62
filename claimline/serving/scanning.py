"""A posted document, from its bytes to its results."""

import re
from collections.abc import Sequence
from itertools import islice

from claimline.checking.scanning.claims import MAX_WORDS, Listed, Scan, ScanResult, Spotting
from claimline.checking.scanning.own_text import OwnText
from claimline.documents.content import Content
from claimline.documents.reader import read_upload
from claimline.errors import InputError
from claimline.serving.check_queue import ROWS_AT_ONCE, CheckQueue
from claimline.serving.scheduler import Caller
from claimline.serving.schemas import ScannedDocument
from claimline.text.requests import single_request

MAX_CLAIMS = 200

_WORD = re.compile(rb"\S+")
_PLAIN_SUFFIXES = (".txt", ".md", ".markdown")


def scan_document(queue: CheckQueue, body: ScannedDocument, caller: Caller) -> list[Listed] | list[ScanResult]:
    given = single_request("It was said.", body.evidence, body.date).documents
    name, content = _read(body)
    caller.stop_if_left()
    scan = Scan(name, content, body.evidence, body.date, body.speaker)
    if body.only_list:
        listed = []
        for each in scan.claims(lambda sentences: queue.spot(sentences, caller)):
            caller.stop_if_left()
            listed.append(scan.listed(each, queue.earlier(each.claim)))
        return listed
    spotted, scanned = scan.claims(_spotting_few(queue, caller, name)), OwnText(name, content)
    documents = scanned.left_out_of(given)
    results = []
    for start in range(0, len(spotted), ROWS_AT_ONCE):
        some = spotted[start : start + ROWS_AT_ONCE]
        answers = queue.check_rows([scan.request(each, documents) for each in some], scanned, caller)
        results += [scan.result(each, result) for each, (_, result) in zip(some, answers, strict=True)]
    return results


def _read(body: ScannedDocument) -> tuple[str, Content]:
    if (body.text is None) == (body.file is None):
        raise InputError("Give the document as text, or as file in base64 with its name, and not both.")
    if body.file is not None and body.name is None:
        raise InputError("A file needs its name, such as speech.pdf, which gives its format.")
    name, file = body.name or "text.txt", (body.text or "").encode() if body.file is None else body.file
    # Counting takes a moment, and laying out so many words a minute.
    if name.lower().endswith(_PLAIN_SUFFIXES) and any(islice(_WORD.finditer(file), MAX_WORDS, None)):
        raise InputError(f"{name} has more than the limit of {MAX_WORDS:,} words. Scan it in parts.")
    return name, read_upload(file, name)


def _spotting_few(queue: CheckQueue, caller: Caller, name: str) -> Spotting:
    """It refuses the document at the first claim too many, and leaves the rest unread."""
    found = 0

    def spot(sentences: Sequence[str]) -> list[bool]:
        nonlocal found
        worthy = queue.spot(sentences, caller)
        found += sum(worthy)
        if found > MAX_CLAIMS:
            raise InputError(
                f"{name} has more than the {MAX_CLAIMS} claims that one request checks. "
                'Send it in parts, set "list", or use `claimline scan`.'
            )
        return worthy

    return spot
