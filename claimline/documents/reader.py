"""The one way to read a document, whatever its format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from claimline.documents.content import Content, Unreadable
from claimline.documents.delimited import read_delimited
from claimline.documents.excel import read_excel
from claimline.documents.html import read_html
from claimline.documents.markdown import read_markdown
from claimline.documents.pdf import read_pdf
from claimline.documents.plain import read_plain
from claimline.documents.subtitles import read_subrip, read_webvtt
from claimline.documents.word import read_word
from claimline.errors import InputError

_READERS_AND_MEBIBYTES: dict[str, tuple[Callable[[bytes], Content], int]] = {
    ".txt": (read_plain, 20),
    ".md": (read_markdown, 20),
    ".markdown": (read_markdown, 20),
    ".html": (read_html, 20),
    ".htm": (read_html, 20),
    ".pdf": (read_pdf, 200),
    ".docx": (read_word, 100),
    ".xlsx": (read_excel, 100),
    ".csv": (read_delimited, 20),
    ".tsv": (read_delimited, 20),
    ".srt": (read_subrip, 20),
    ".vtt": (read_webvtt, 20),
}
SUFFIXES = tuple(_READERS_AND_MEBIBYTES)


def read_document(path: Path) -> Content:
    """Raises InputError with the file's name, the cause and the remedy."""
    with _refused(str(path)):
        try:
            return read_file(path)
        except OSError as error:
            raise InputError(f"{path} cannot be read ({error.strerror}). Check the path and its permissions.") from None


def read_upload(content: bytes, name: str) -> Content:
    """As `read_document`. The name's suffix gives the format."""
    with _refused(name):
        return _reader(name, len(content))(content)


def read_file(path: Path) -> Content:
    """Raises Unreadable or OSError, for a caller that goes on with other files."""
    size = path.stat().st_size
    if not path.is_file():
        raise Unreadable("it is not an ordinary file. Name a document")
    return _reader(path.name, size)(path.read_bytes())


def _reader(name: str, size: int) -> Callable[[bytes], Content]:
    if (suffix := PurePath(name).suffix.lower()) not in SUFFIXES:
        raise Unreadable(f"its name ends in none of {', '.join(SUFFIXES)}. Save it in one of those formats")
    read, mebibytes = _READERS_AND_MEBIBYTES[suffix]
    if size > mebibytes << 20:
        raise Unreadable(f"it is larger than the limit of {mebibytes} MiB. Split it")
    return read


@contextmanager
def _refused(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        remedy = "" if ". " in str(error) else " Check that it is the right file."
        raise InputError(f"{name} cannot be read: {error}.{remedy}") from None
