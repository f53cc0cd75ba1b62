"""A posted document, from its bytes to its results."""

from claimline.checking.scanning.claims import Listed, Scan, ScanResult
from claimline.checking.scanning.own_text import OwnText
from claimline.documents.reader import read_upload
from claimline.errors import InputError
from claimline.serving.check_queue import ROWS_AT_ONCE, CheckQueue
from claimline.serving.schemas import ScannedDocument

MAX_CLAIMS = 200


def scan_document(queue: CheckQueue, body: ScannedDocument) -> list[Listed] | list[ScanResult]:
    """A little at a time, so that other callers' checks are done in between."""
    if (body.text is None) == (body.file is None):
        raise InputError("Give the document as text, or as file in base64 with its name, and not both.")
    if body.file is not None and body.name is None:
        raise InputError("A file needs its name, such as speech.pdf, which gives its format.")
    name = body.name or "text.txt"
    content = read_upload((body.text or "").encode() if body.file is None else body.file, name)
    scan, own = Scan(name, content, body.evidence, body.date, body.speaker), OwnText(name, content)
    spotted = scan.claims(queue.spot)
    if body.only_list:
        return [scan.listed(each, queue.earlier(each.claim)) for each in spotted]
    if len(spotted) > MAX_CLAIMS:
        raise InputError(
            f"{name} has {len(spotted):,} claims, and one request checks {MAX_CLAIMS}. "
            'Send it in parts, set "list", or use `claimline scan`.'
        )
    documents = own.left_out_of(scan.given_documents())
    results = []
    for start in range(0, len(spotted), ROWS_AT_ONCE):
        some = spotted[start : start + ROWS_AT_ONCE]
        answers = queue.check_rows([scan.request(each, documents) for each in some], own)
        results += [scan.result(each, result) for each, (_, result) in zip(some, answers, strict=True)]
    return results
