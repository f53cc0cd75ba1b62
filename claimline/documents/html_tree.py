"""An HTML page without what a browser hides or strikes out."""

import re
from collections.abc import Iterator
from contextlib import suppress

import cssselect2
import tinycss2
from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from claimline.documents.content import Unreadable

_STRUCK = ("s", "del", "strike")
_UNSEEN = (*_STRUCK, "head", "title", "script", "style", "template", "noscript", "iframe", "svg", "select", "rt")
_HIDING = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "opacity": re.compile(r"0*\.?0+%?"),
    "font-size": re.compile(r"0*\.?0+(?:[a-z]+|%)?"),
    "text-decoration": re.compile(".*line-through.*"),
    "text-decoration-line": re.compile(".*line-through.*"),
}
_SHIFTS = {"super": "sup", "sub": "sub"}
_MOST_RULES = 2_000


def visible_tree(page: str) -> tuple[HtmlElement, str]:
    """With the title that its head gives. Text that a style raises or lowers becomes `sup` or `sub`."""
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        tree = document_fromstring(page.encode(errors="replace"), parser)
    except etree.ParserError:
        raise Unreadable("it holds no text") from None
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise Unreadable("its tags are nested too deeply. Save it as text or PDF")
    title = tree.findtext("head/title") or ""
    for element, style in list(_styled(tree)):
        if _is_unseen(element, style):
            element.tag = "unseen"
        elif element.tag in ("span", "a", "small") and style.get("vertical-align") in _SHIFTS:
            element.tag = _SHIFTS[style["vertical-align"]]
    etree.strip_elements(tree, "unseen", with_tail=False)
    return tree, title


def _styled(tree: HtmlElement) -> Iterator[tuple[HtmlElement, dict[str, str]]]:
    """By the page's own style sheets and attributes. Rules that hold only for some media are not applied."""
    matcher, rules = cssselect2.Matcher(), 0
    for sheet in (each for each in tree.iter("style") if each.get("media", "all") in ("all", "screen")):
        for rule in tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and rules < _MOST_RULES and (style := _declarations(rule.content)):
                with suppress(cssselect2.SelectorError):
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        matcher.add_selector(selector, style)
                        rules += 1
    matched: dict[HtmlElement, dict[str, str]] = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(tree).iter_subtree() if rules else ():
        for _, _, pseudo_element, style in matcher.match(wrapper):
            matched.setdefault(wrapper.etree_element, {}).update({} if pseudo_element else style)
    for element in tree.iter(etree.Element):
        yield element, matched.get(element, {}) | (_declarations(own) if (own := element.get("style")) else {})


def _declarations(css: object) -> dict[str, str]:
    return {
        each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in tinycss2.parse_blocks_contents(css)
        if each.type == "declaration" and each.lower_name in (*_HIDING, "vertical-align")
    }


def _is_unseen(element: HtmlElement, style: dict[str, str]) -> bool:
    # A page may hide all of itself until its scripts have run, and a container's size of zero is not its children's.
    if element.tag in ("html", "body"):
        return False
    hiding = {name for name, value in style.items() if name in _HIDING and _HIDING[name].fullmatch(value)}
    is_closed = element.tag == "dialog" and "open" not in element.attrib
    hidden = is_closed or element.get("hidden") not in (None, "until-found")
    return element.tag in _UNSEEN or hidden or bool(hiding - ({"font-size"} if len(element) else set()))
