"""The ZIP package of a Word or Excel file."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from claimline.documents.content import Unreadable

MAX_XML_MEBIBYTES = 100
MAX_PARTS = 10_000

# A library reports a part that is missing or malformed by whatever error it meets. An XML parser's is a SyntaxError.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError),
)
_XML = (".xml", ".rels")
# The strict format differs in its namespaces, which the libraries do not know.
_STRICT = {
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
    b"officeDocument/math": b"officeDocument/2006/math",
    b"spreadsheetml/main": b"spreadsheetml/2006/main",
    b"wordprocessingml/main": b"wordprocessingml/2006/main",
}


@contextmanager
def unpacked(content: bytes, kind: str) -> Iterator[dict[str, bytes]]:
    """The package's parts by name, with pictures and the like left empty. `kind` is such as "a Word document"."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            parts = package.infolist()
            if len(parts) > MAX_PARTS:
                raise Unreadable(f"it has more than the limit of {MAX_PARTS:,} parts. Split it")
            if sum(part.file_size for part in parts if part.filename.endswith(_XML)) > MAX_XML_MEBIBYTES << 20:
                raise Unreadable(f"it unpacks to more than the limit of {MAX_XML_MEBIBYTES} MiB. Split it")
            yield {part.filename: _read(package, part) if part.filename.endswith(_XML) else b"" for part in parts}
    except _DAMAGE:
        raise Unreadable(
            f"it is damaged, has a password, or is not {kind}. Open it, and save a copy with no password"
        ) from None


def packed(parts: dict[str, bytes]) -> io.BytesIO:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file


def _read(package: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    with package.open(part) as file:
        # With no size given, a part that understates its own would be unpacked whole.
        xml = file.read(part.file_size)
    for strict, usual in _STRICT.items():
        xml = xml.replace(b'"http://purl.oclc.org/ooxml/' + strict, b'"http://schemas.openxmlformats.org/' + usual)
    return xml
