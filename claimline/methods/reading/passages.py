"""What the reader is given: a few sentences, in their documents' order, with what they need to be understood."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.settings import PassageSettings
from claimline.methods.reading.subjects import Subject, points_back
from claimline.methods.reading.words import NEGATION, stems, weight

_NEW_WORDS_WEIGHT = 0.6
_WORTH_READING, _WORTH_READING_IN_ONE = 0.6, 0.3
"""As a share of the best sentence's score, with several documents and with one."""
_COPY = 0.8
_FRAGMENT_WORDS = 5
_FEW_WORDS = 40
_LOOKS_BACK = 3


@dataclass(frozen=True)
class Passage:
    lines: tuple[Candidate, ...] = ()
    note: str = ""
    """What was worked out from the dates and figures of the deciding lines. It is read right after them."""

    @classmethod
    def of(cls, lines: Iterable[Candidate]) -> "Passage":
        """The best document comes first, so the order in which they were given leaves no trace."""
        by_document: dict[int, list[Candidate]] = {}
        for line in sorted(set(lines), key=lambda each: each.place):
            by_document.setdefault(line.place[0], []).append(line)
        ranked = sorted(by_document.values(), key=lambda found: min(map(rank, found)))
        return cls(tuple(line for found in ranked for line in found))

    @property
    def text(self) -> str:
        pieces = []
        for title, lines in groupby(self.lines, lambda each: each.title):
            for at, line in enumerate(lines):
                pieces += [f"{title}:"] * bool(title and not at and title != line.read)
                pieces += [_closed(line.read), *[self.note] * bool(self.note and line is self.deciding[-1])]
        return " ".join(pieces)

    @property
    def shown(self) -> "Passage":
        """Without hearsay."""
        return replace(self, lines=tuple(each for each in self.lines if not each.hearsay))

    @property
    def deciding(self) -> list[Candidate]:
        """The best line that is no hearsay, with the others of its document if they are few."""
        lines = self.shown.lines
        best = min(lines, key=rank, default=None)
        together = [each for each in lines if best and each.place[0] == best.place[0]]
        return together if sum(each.words for each in together) <= _FEW_WORDS or not best else [best]


def rank(line: Candidate) -> tuple[float, str]:
    return -line.score, line.read


class Picker:
    """Picks passages from one claim's candidates."""

    def __init__(self, candidates: Sequence[Candidate], subject: Subject) -> None:
        self._subject = subject
        self._lines = sorted((each for each in candidates if not each.set_aside), key=rank)
        self._at = {each.place: each for each in self._lines}

    def gathered(self, claim: str, settings: PassageSettings) -> Passage:
        """The sentences that between them say the most of `claim`. Evidence that fits is taken whole."""
        alone = len({each.place[0] for each in self._lines}) == 1
        words, least = (settings.words_of_one, _WORTH_READING_IN_ONE) if alone else (settings.words, _WORTH_READING)
        chosen: list[Candidate] = []

        def take(lines: Iterable[Candidate]) -> None:
            for line in lines:
                fits = sum(each.words for each in (*chosen, line)) <= words
                if not chosen or (fits and line not in chosen and not any(_repeats(line, each) for each in chosen)):
                    chosen.append(line)

        missing, waiting = stems(claim), list(self._lines)
        worth, best = _NEW_WORDS_WEIGHT / max(1, weight(missing)), None
        while waiting and sum(each.words for each in chosen) < words - _FRAGMENT_WORDS:
            gains = [each.score + worth * weight(missing & stems(each.read)) for each in waiting]
            line = waiting.pop(gains.index(max(gains)))
            best = best or line
            if max(gains) < least * min(best.score, 0.7):
                break
            take([line])
            if line in chosen:
                take([*self._context(line), *(self._after(line) if len(chosen) == 1 or line.hearsay else ())])
                missing -= frozenset() if line.hearsay else stems(f"{line.title} {line.read}")
        for document in dict.fromkeys(each.place[0] for each in chosen):
            rest = [each for each in self._lines if each.place[0] == document and each not in chosen]
            if sum(each.words for each in (*chosen, *rest)) <= words:
                take(rest)
        return Passage.of(chosen)

    def for_part(self, part: str, words: int) -> Passage:
        """As `gathered`, but ranked by the words of one part of the claim."""
        wanted = stems(part)
        lines = [each for each in self._lines if not each.hearsay]
        chosen: list[Candidate] = []
        for _ in range(2):
            waiting = [each for each in lines if each not in chosen]
            if line := max(waiting, default=None, key=lambda each: weight(wanted & stems(each.read)) + 2 * each.score):
                more = [line, *self._context(line)]
                chosen += more if not chosen or sum(each.words for each in {*chosen, *more}) <= words else []
                wanted -= stems(line.read)
        return Passage.of(chosen).shown

    def one_by_one(self, count: int) -> list[Passage]:
        """The best sentence of each of the best documents, with its context. A lone document may give two."""
        deciding: list[Candidate] = []
        for line in self._lines:
            if not (line.hearsay or line.background or any(_repeats(line, each) for each in deciding[:20])):
                deciding.append(line)
        anchors = sorted({each.place[0]: each for each in reversed(deciding)}.values(), key=rank)[:count]
        if len(anchors) == 1 < count:
            anchors += [each for each in deciding[1:2] if each.score >= 0.75 * anchors[0].score]
        return list(dict.fromkeys(Passage.of([each, *self._context(each)]).shown for each in anchors))

    def _context(self, line: Candidate) -> list[Candidate]:
        """A question's answer, an answer's question, and the sentences back to the one that "she" points to."""
        document, position = line.place
        if line.read.endswith("?"):
            following = self._after(line)
            return following + [
                more for each in following if each.words < _FRAGMENT_WORDS for more in self._after(each)
            ]
        earlier: list[Candidate] = []
        for step in range(1, _LOOKS_BACK + 1):
            if not (before := self._at.get((document, position - step))):
                break
            earlier.append(before)
            if before.read.endswith("?"):
                return earlier
        if not points_back(line.read) or (
            self._subject.names and self._subject.share_named(f"{line.title} {line.read}")
        ):
            return []
        named = (step for step, each in enumerate(earlier, 1) if self._subject.share_named(each.read))
        return earlier[: next(named, 1)]

    def _after(self, line: Candidate) -> list[Candidate]:
        following = self._at.get((line.place[0], line.place[1] + 1))
        return [following] if following else []


def _repeats(line: Candidate, other: Candidate) -> bool:
    """A hundred copies count once, and so do a hundred rumours. Another number or a "not" makes another sentence."""
    if line.hearsay and other.hearsay:
        return True
    if line.read.endswith("?") or line.words < _FRAGMENT_WORDS:
        return False
    ours, theirs = stems(line.read), stems(other.read)
    if any(stem[0].isdigit() for stem in ours ^ theirs) or len(ours & theirs) <= _COPY * len(ours | theirs):
        return False
    added, lost = ours - theirs, theirs - ours
    return not (added and lost) and len(NEGATION.findall(line.read)) == len(NEGATION.findall(other.read))


def _closed(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text
