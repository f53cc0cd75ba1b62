import warnings

from claimline.documents.content import Content, Unreadable, unpaged

# Trafilatura's downloader, which is not used here, warns on import when it finds no SOCKS library.
with warnings.catch_warnings(action="ignore"):
    from trafilatura import extract
    from trafilatura.utils import decode_file

# Trafilatura would unpack gzip, zlib and Zstandard, and so pass the limit of size.
_PACKED = (b"\x1f\x8b", b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda", b"\x28\xb5\x2f\xfd")


def read_html(content: bytes) -> Content:
    """The main text, without menus, scripts and readers' comments."""
    if content.startswith(_PACKED):
        raise Unreadable("it is a packed file, not a page")
    # The tag makes a whole page of a fragment, which Trafilatura would refuse. A second one is ignored.
    page = "<html>" + decode_file(content).removeprefix("\ufeff")
    text = extract(page, include_comments=False, favor_recall=True) or ""
    # Each line is a block, and only a blank line ends a sentence that has no full stop.
    return unpaged(text.replace("\n", "\n\n"))
