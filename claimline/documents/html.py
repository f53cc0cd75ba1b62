import re
import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy

from lxml.html import HtmlElement

from claimline.documents.blocks import Block, Paragraph, Table, ends_with_stop, may_be_heading
from claimline.documents.content import Content, Unreadable
from claimline.documents.html_blocks import blocks_of
from claimline.documents.html_tree import visible_tree
from claimline.documents.segments import content_of

# Trafilatura's downloader, which is not used here, warns on import when it finds no SOCKS library.
with warnings.catch_warnings(action="ignore"):
    from trafilatura import extract
    from trafilatura.utils import decode_file

# Trafilatura would unpack gzip, zlib and Zstandard, and so pass the limit of size.
_PACKED = (b"\x1f\x8b", b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda", b"\x28\xb5\x2f\xfd")
_WORD = re.compile(r"[^\W\d_⁰¹²³⁴-⁹]+")
_MENUS, _AROUND = "//nav | //*[@role='navigation']", "//aside | //footer"


def read_html(content: bytes) -> Content:
    """The main text, without menus, scripts and readers' comments."""
    if content.startswith(_PACKED):
        raise Unreadable("it is a packed file, not a page")
    tree, title = visible_tree(decode_file(content).removeprefix("\ufeff"))
    # Trafilatura tells the article from what is around it, but its text loses raised marks and merged cells.
    main = extract(deepcopy(tree), include_comments=False, favor_recall=True) or ""
    return content_of(list(_main_blocks(tree, main)), title)


def _main_blocks(tree: HtmlElement, main: str) -> Iterator[Block]:
    """A heading counts if it stands above something that does, and so does a date under it."""
    lines = [_words(line) for line in main.splitlines()]
    known = {*map(tuple, lines), *_triples([word for line in lines for word in line])}
    menus, around = _inside(tree, _MENUS), _inside(tree, _AROUND)
    blocks = [(block, element) for block, element in blocks_of(tree) if element not in menus]

    def is_known(block: Block) -> bool:
        words = _words(block.text) if isinstance(block, Paragraph) else []
        triples = _triples(words) or [tuple(words)]
        return not main or 2 * sum(each in known for each in triples) >= len(triples)

    # Trafilatura may drop a sentence from the middle of an article, such as one with many links.
    articles = {each.getparent() for block, each in blocks if each.tag == "p" and is_known(block)}
    waiting: list[Paragraph] = []
    for block, element in blocks:
        if isinstance(block, Table):
            is_main = element not in around and not _is_menu(element)
        elif block.is_heading:
            if element not in around:
                waiting = [block] if element.tag == "h1" else [*waiting[-2:], block]
            continue
        else:
            is_sibling = element.tag == "p" and element.getparent() in articles and ends_with_stop(block.text)
            is_main = is_sibling or is_known(block)
            if not is_main and waiting and element.find("time") is not None and may_be_heading(block.text):
                waiting.append(block)
        if is_main:
            yield from (*waiting, block)
            waiting = []


def _inside(tree: HtmlElement, path: str) -> set[HtmlElement]:
    found: set[HtmlElement] = set()
    for element in tree.xpath(path):
        found.update(() if element in found else element.iter())
    return found


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _triples(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _is_menu(table: HtmlElement) -> bool:
    linked = sum(len("".join(link.text_content().split())) for link in table.iter("a"))
    is_navigation = re.search(r"\bnav|menu", f"{table.get('class')} {table.get('summary')}", re.IGNORECASE)
    return bool(is_navigation) or linked > 0.9 * len("".join(table.text_content().split()))
