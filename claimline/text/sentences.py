"""Split evidence into sentences, word for word.

General splitters stumble on this evidence: LIAR-PLUS writes `U. S. `, `46. 5` and `."No doubt`, and a search snippet
joins fragments with ellipses. Where a full stop may or may not end a sentence, it does not: half a sentence can say
the opposite of the whole.
"""

import re
from collections.abc import Iterator

MAX_WORDS = 80

_GAP = re.compile(r"\n[^\S\n]*\n|\.{3,}|…")
_CLOSERS = r"""["'”\u2019»)\]]{0,3}"""
_CITATION = r"\[[^\[\]]{1,30}\]| \[\d[\d,\u2013 -]{0,20}\]|[⁰¹²³⁴-⁹†‡]"
_STOP = (
    rf"[.!?…]{_CLOSERS}(?:(?P<cited>(?:{_CITATION}){{1,12}}){_CLOSERS}(?:\s+|(?=[A-Z][a-z])|\Z)|\s+)"
    # A footnote's number that is no longer raised.
    r"|(?<=[a-z]{3})\.\d{1,3}(?:[,\u2013-]\d{1,3}){0,5}\s+(?=[A-Z][a-z])"
)
_END = re.compile(_STOP)
_END_OR_LOST_SPACE = re.compile(_STOP + r"""|(?<=[a-z]{2})[.!?]["”]?(?=[A-Z][a-z])""")

_REACH = 16
_LAST_WORD = re.compile(r"(?<![\w/&°])(?<!\w['\u2019])(?:(?:[^\W\d_]{1,2}\.)+[^\W\d_]{1,2}|[^\W\d_]+)\Z")
_NEXT_WORD = re.compile(r"""["'“\u2018«(\[]{0,3}(\w{0,20}(?:[.-](?=\w)|(?<=\b\w)\.)?)""")
_NUMBER = re.compile(r"[(\[~#$£€¥-]{0,2}(?:\d|[A-Z]{1,2}[$.-]?\d|[IVX]{2,}\b|[B-HJ-Z]\b|[AI][.,:;)])")
_WHOLE_PART = re.compile(r"(?<![\d,])\d{1,3}\Z")
_ITEM_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,4}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4}")
_INTRODUCES = re.compile(r"(?<![\w.])(?:[Ee]\. ?g|[Ii]\. ?e|[Vv]s|v|[Cc]f|viz|[Aa]pprox|[Ii]ncl|[Ee]xcl|esp)\Z")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,4}")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_TITLES = _words(
    "mr mrs ms mx messrs mme mlle dr drs prof sen sens rep reps gov govs gen lt lieut col sgt capt cpt cmdr cdr adm"
    " maj brig cpl pvt pfc rev revd fr hon pres supt det insp atty amb secy msgr cllr rt asst"
)
_ABBREVIATIONS = _TITLES | _words(
    "st mt ft jr sr esq inc corp co cos ltd pty bros dept univ assn assoc govt natl intl inst ave blvd al"
    " jan feb apr jun jul aug sep sept oct nov dec calif fla ariz wis va ga pa"
)
_ABBREVIATIONS_IF_CAPITALISED = _words(
    "Mar Mon Tue Tues Wed Thu Thur Thurs Fri Sat Sec Dep Dir Dist Div Comm Cong Const Coun Admin Eng Ste Gens Assy"
    " Ala Ark Colo Conn Del Ill Ind Kan Kans La Mass Mich Minn Miss Mo Mont Neb Nev Okla Ore Penn Tenn Tex Wash Wisc"
    " Wyo Ky Hwy Pkwy Ont Acad Am Amer Biol Chem Econ Int Med Nat Phys Proc Res Sci Soc Stat Supp"
)
_ABBREVIATIONS_BEFORE_A_NUMBER = _words(
    "no nos num nr fig figs tab tbl art arts sec secs sect subsec ch chap vol vols pp para paras eq eqs eqn ref refs"
    " ed edn op app appx ann ex exh reg sched ser ver pt mar est estd ca abt max min avg av tot ext tel apt rm"
    " rs re hr hrs mins yr yrs mo mos lb lbs oz sq cu pop alt elev lat etc ibid id"
)
_OPENERS = _words(
    "A An The This That These Those There Here It Its He His She Her They Their We Our You Your I My"
    " And But Or So Yet However Meanwhile Moreover Furthermore Nevertheless Instead Still Also Then Thus Therefore"
    " Although Though Because Since While When Where Whether If Unless Until After Before As Once Now Today Yesterday"
    " In On At By For From To With Without Of Under Over During Despite Among Between According About"
    " All Both Each Every Some Many Most Much More Several Few Other Others Another Such No Not None Nobody Neither"
    " Only Even One What Who Why How Which Is Are Was Were Do Does Did Last Later Earlier"
)
_SURNAMES_TOO = _words("An Do He Her More My No So To Who You")


def split_sentences(text: str) -> list[str]:
    sentences = []
    for block in _GAP.split(text):
        line = " ".join(block.split())
        for start, end in sentence_spans(line, damaged_spacing=True):
            words = line[start:end].split()
            # Text with no full stops is cut into pieces, so that a model reads all of it.
            sentences += [" ".join(words[first : first + MAX_WORDS]) for first in range(0, len(words), MAX_WORDS)]
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def sentence_spans(paragraph: str, *, damaged_spacing: bool = False) -> Iterator[tuple[int, int]]:
    """Where each whole sentence starts and ends, without the spaces around it."""
    start = len(paragraph) - len(paragraph.lstrip())
    for stop in (_END_OR_LOST_SPACE if damaged_spacing else _END).finditer(paragraph):
        if _ends_a_sentence(stop, start) and not (damaged_spacing and _is_decimal_point(stop)):
            yield start, stop.start() + len(stop.group().rstrip())
            start = stop.end()
    if start < (end := len(paragraph.rstrip())):
        yield start, end


def _ends_a_sentence(stop: re.Match[str], start: int) -> bool:
    text = stop.string
    following = _word_at(text, stop.end())
    if text.startswith((",", ";", ":", "."), stop.end()):
        return False
    # A small letter shows that the sentence goes on, but only where sentences begin with capitals.
    if following[:1].islower() and following.islower() and not _word_at(text, start)[:1].islower():
        return False
    if text[stop.start()] != "." or stop["cited"]:
        return True
    if _ITEM_NUMBER.fullmatch(text, start, stop.start()):
        return False
    before = text[max(0, stop.start() - _REACH) : stop.start()]
    if not (last := _LAST_WORD.search(before)):
        return True
    word = last.group()
    if _INTRODUCES.search(before):
        return False
    if word.lower() in _ABBREVIATIONS_BEFORE_A_NUMBER and _NUMBER.match(text, stop.end()):
        return False
    if _is_abbreviation(word):
        return following in _OPENERS and not (word.lower() in _TITLES and following in _SURNAMES_TOO)
    return True


def _is_abbreviation(word: str) -> bool:
    return (
        len(word) == 1
        or "." in word
        or word.lower() in _ABBREVIATIONS
        or word in _ABBREVIATIONS_IF_CAPITALISED
        or _NO_VOWEL.fullmatch(word) is not None
    )


def _is_decimal_point(stop: re.Match[str]) -> bool:
    before, after = stop.string[max(0, stop.start() - _REACH) : stop.start()], stop.string[stop.end() : stop.end() + 1]
    return stop.group()[0] == "." and not stop["cited"] and after.isdigit() and _WHOLE_PART.search(before) is not None


def _word_at(text: str, position: int) -> str:
    """An initial keeps its full stop and a prefix its hyphen, so that neither passes for a word of its own."""
    word = _NEXT_WORD.match(text, position)
    return word.group(1) if word else ""
