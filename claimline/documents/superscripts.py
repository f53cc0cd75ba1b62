"""Raised and lowered text. A footnote mark is dropped and an exponent follows ^, so that neither joins a number."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

# Noncharacters, which Unicode sets aside for a program's own use.
_RAISED, _LOWERED, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_PLAIN = str.maketrans(f"{_SUPERSCRIPTS}\u2212\u2013", "0123456789+---")
_BRACKETS = re.compile(f"[{_RAISED}{_LOWERED}{_END}]")
_SHIFTED = re.compile(f"([{_RAISED}{_LOWERED}])([^{_RAISED}{_LOWERED}{_END}]*){_END}|[{_SUPERSCRIPTS}]+")

_SIGN = r"(?:\d{1,3}|[a-z]|[ivx]{2,4}|[*†‡§¶]{1,3})"
_MARK = re.compile(rf"(?:[\[(]?(?:note )?{_SIGN}(?:[,-] ?{_SIGN}){{0,12}}[\])]?,? ?){{1,12}}|\[[^\[\]]{{1,30}}\]")
_SIGNED = re.compile(r"[-+]\d+(?:\.\d+)?|\d+[./]\d+")
_USUAL_BASE = re.compile(r"(?:(?<![\w.,$£€])(?:10|2)|(?<=\d[x*])10)\Z")
_POWER = re.compile(r"\d+|\d*[nktx](?:[-+]\d+)?")
_NUMBER = re.compile(r"(?<![\w.,])\d[\d.,]*(?<=\d)\)?\Z|(?<!\w)\.\d+\)?\Z")
_NO_BASE = re.compile(
    r"(?:[$£€¥₹](?!10\Z)[\d.,]+"
    r"|(?:\b(?:in|since|until|during|[A-Z][a-z]+(?: \d\d?)?,?) |\b\d{4}[-\u2013/])(?:1[5-9]|20)\d\d)\)?\Z"
)
"""A sum of money, or a year."""
_TIMES_TEN = re.compile(r"\d ?[\u00d7x*·⋅] ?10\Z")
_LENGTH = re.compile(r"(?:(?<![^\W\d])(?:[kcmdµ]?m|ft|yd|mi)|(?:\d ?|/)(?:in|s|met(?:re|er)s?))\Z")
_VARIABLE = re.compile(r"(?<![\w.'\u2019])[b-zRπ\u03c3χ]\Z")
_OPERATOR = re.compile(r" ?[=\u00d7+≈]")
_ORDINAL = ("st", "nd", "rd", "th")
_REACH = 24


def raised(text: str) -> str:
    """For `settled` to decide on, once the text around it is known."""
    return f"{_RAISED}{_BRACKETS.sub('', text)}{_END}"


def lowered(text: str) -> str:
    return f"{_LOWERED}{_BRACKETS.sub('', text)}{_END}"


def is_mark(text: str) -> bool:
    return len(text) < 40 and _MARK.fullmatch(text.strip().translate(_PLAIN)) is not None


def note_numbers(paragraphs: Iterable[str], known: Iterable[str] = ()) -> set[str]:
    """Those `known`, and those that open a paragraph, raised. Not one that is raised twice more: one may be a power."""
    notes, uses = set(known), Counter[str]()
    for paragraph in paragraphs:
        for found in _SHIFTED.finditer(paragraph.lstrip()):
            if found[1] == _LOWERED:
                continue
            number = (found[2] or found[0]).strip().translate(_PLAIN)
            if found.start():
                uses.update(re.split(", ?", number))
            else:
                notes.add(number)
    return {number for number in notes if uses[number] <= 1}


def settled(text: str, notes: Collection[str] = ()) -> str:
    """`notes` are the numbers of the footnotes that there are."""
    text = text.replace(_END + _RAISED, "") if _LOWERED not in text else text

    def settle(found: re.Match[str]) -> str:
        before = text[max(0, found.start() - _REACH) : found.start()].translate(_PLAIN).rstrip(_END)
        after = text[found.end() : found.end() + _REACH]
        inside = found[0] if found[2] is None else found[2]
        if found[1] == _LOWERED:
            is_denominator = before.endswith(("/", "\u2044"))
            return f"_{inside}" if before[-1:].isdigit() and inside[:1].isdigit() and not is_denominator else inside
        return _unraised(before, inside.strip(), after, notes) + " " * inside.endswith(" ")

    return _BRACKETS.sub("", _SHIFTED.sub(settle, text))


def _unraised(before: str, inside: str, after: str, notes: Collection[str]) -> str:
    plain = inside.translate(_PLAIN)
    if not inside or inside in _ORDINAL:
        return inside
    if after.startswith(("/", "\u2044")) and plain.isdigit() and after[1:2] in f"{_LOWERED}0123456789₁₂₃₄₅₆₇₈₉":
        return " " * before[-1:].isdigit() + plain
    if plain in ("2", "3") and _LENGTH.search(before):
        return "²" if plain == "2" else "³"
    if _is_exponent(before, plain, after, notes):
        return f"^{plain}"
    if is_mark(plain):
        # An isotope's number stands before its element.
        if before[-1:] == " " and re.match(r"[A-Z][a-z]?\b", after):
            return plain
        return " " * (before[-1:].isalnum() and after[:1].isalnum())
    return " " * (before[-1:].isdigit() and plain[0].isalnum()) + inside


def _is_exponent(before: str, plain: str, after: str, notes: Collection[str]) -> bool:
    if not (before[-1:].isalnum() or before.endswith(")")):
        return False
    if _SIGNED.fullmatch(plain) or _TIMES_TEN.search(before) or (plain.isalnum() and _OPERATOR.match(after)):
        return True
    if plain == "1" or plain in notes or not _POWER.fullmatch(plain):
        return False
    # In doubt it stays: a stray mark shows for what it is, and a lost exponent does not.
    follows_number = _NUMBER.search(before) and not _NO_BASE.search(before)
    return bool(follows_number or _USUAL_BASE.search(before) or _VARIABLE.search(before))
