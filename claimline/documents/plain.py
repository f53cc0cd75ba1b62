"""Text and Markdown."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from claimline.documents.content import Content, Unreadable, unpaged
from claimline.text.files import decode

_NOT_UTF8 = "it is not UTF-8 text. Save it as UTF-8"


def read_plain(content: bytes) -> Content:
    return unpaged(_text(content))


def read_markdown(content: bytes) -> Content:
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(_text(content))
    return unpaged("".join(_pieces(tokens)))


def _pieces(tokens: list[Token]) -> Iterator[str]:
    """A blank line after each block ends its last sentence. A table's row is one block."""
    for token in tokens:
        if token.children:
            yield from _pieces(token.children)
        elif token.type in ("softbreak", "hardbreak"):
            yield " "
        elif token.type in ("td_close", "th_close"):
            yield " | "
        else:
            yield token.content + "\n\n" * (token.block and token.nesting <= 0 and token.type != "inline")


def _text(content: bytes) -> str:
    try:
        text = decode(content)
    except UnicodeDecodeError:
        raise Unreadable(_NOT_UTF8) from None
    if "\0" in text:
        raise Unreadable(_NOT_UTF8)
    return text
