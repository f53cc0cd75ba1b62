"""The sentences of a claim's documents that may bear on it, ranked, less those about something else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest

from claimline.inference.models.encoder import Encoder
from claimline.methods.reading.hearsay import is_hearsay
from claimline.methods.reading.outlines import Outline
from claimline.methods.reading.periods import Month, Period
from claimline.methods.reading.subjects import Subject
from claimline.methods.reading.words import share_in, stems
from claimline.records import Sentence

MOST_EMBEDDED = 120
"""Of more sentences than this, only those that share the most words with the claim are compared by meaning."""

UNNAMED = "its document never names the claim's subject"
OTHER_PERIOD = "its document is about another period"
OTHER_SUBJECT = "it is about another subject"

_WORDS_WEIGHT = 0.35
_BEARS_FROM, _ALSO_BEARS_FROM, _SHARE_OF_BEST = 0.12, 0.27, 0.62
_CLOSE_ENOUGH = 0.75
"""A document in the claim's very words must not push out one that refutes it in others."""
_SNIPPET_LINES = 3
_WHOLE_DOCUMENT_WORDS = 100
_HEADLINE_WORDS = 7
_DOUBT = 0.7


@dataclass(frozen=True)
class Candidate:
    sentence: Sentence
    read: str
    """As the reader gets it."""
    title: str
    dated: Month | None
    score: float = 0.0
    hearsay: bool = False
    set_aside: str = ""
    """Why it does not count, if it does not."""
    background: bool = False
    """It is of another period, so it may serve a comparison and cannot decide alone."""

    @property
    def place(self) -> tuple[int, int]:
        return self.sentence.document, self.sentence.position

    @property
    def words(self) -> int:
        return len(self.read.split())


def shortlist(claim: str, texts: Sequence[str]) -> list[int]:
    """The places of the texts worth embedding, in order. The one after a good match often holds the catch."""
    if len(texts) <= MOST_EMBEDDED:
        return list(range(len(texts)))
    wanted = stems(claim)
    held = [wanted & stems(text) for text in texts]
    rarity = {stem: (1 + sum(stem in each for each in held)) ** -0.5 for stem in wanted}
    first_copies = sorted({text: at for at, text in reversed(list(enumerate(texts)))}.values())
    best = nlargest(MOST_EMBEDDED * 2 // 3, first_copies, key=lambda at: sum(sorted(map(rarity.__getitem__, held[at]))))
    around = (near for at in best[: MOST_EMBEDDED // 6] for near in (at - 1, at + 1) if 0 <= near < len(texts))
    return sorted({*best, *around})


def candidates_of(
    claim: str, sources: Sequence[str], outlines: Sequence[Outline], spelt: Callable[[str], str]
) -> list[Candidate]:
    """Unscored, in reading order. A title is one only if it states something."""
    places = [
        (number, position)
        for number, outline in enumerate(outlines)
        for position in range(len(outline.lines))
        if position or not outline.title or len(outline.title.split()) >= _HEADLINE_WORDS
    ]
    texts = [f"{_context(outlines[number])}{outlines[number].lines[at].spelt_out}" for number, at in places]
    return [
        Candidate(
            Sentence(number, at, sources[number], outlines[number].lines[at].text, 0.0),
            spelt(outlines[number].lines[at].spelt_out),
            spelt(outlines[number].title),
            outlines[number].dated,
        )
        for number, at in (places[each] for each in shortlist(claim, texts))
    ]


def scored(
    claim: str, candidates: Sequence[Candidate], outlines: Sequence[Outline], encoder: Encoder
) -> list[Candidate]:
    texts = [
        each.read if each.read == each.title else _context(outlines[each.place[0]]) + each.read for each in candidates
    ]
    vectors, wanted = encoder.embed([claim, *texts]), stems(claim)
    return [
        replace(
            each,
            sentence=replace(each.sentence, similarity=similarity),
            score=(1 - _WORDS_WEIGHT) * similarity + _WORDS_WEIGHT * share_in(wanted, text),
        )
        for each, text, similarity in zip(candidates, texts, (vectors[1:] @ vectors[0]).round(4).tolist(), strict=True)
    ]


def screened(
    subject: Subject, period: Period, candidates: Sequence[Candidate], outlines: Sequence[Outline]
) -> list[Candidate]:
    """Those of the documents that bear on the claim, or come near to, each marked with what speaks against it."""
    by_document: dict[int, list[Candidate]] = {}
    for each in candidates:
        by_document.setdefault(each.place[0], []).append(each)
    near = {number: found for number, found in by_document.items() if max(each.score for each in found) >= _BEARS_FROM}
    texts = {number: " ".join(line.text for line in outlines[number].lines) for number in near}
    untimely = {number for number in near if period.excludes(texts[number], outlines[number].dated)}
    marked = []
    for number, found in near.items():
        lines, reason = outlines[number].lines, ""
        if len(texts[number].split()) >= _WHOLE_DOCUMENT_WORDS and subject.is_absent_from(texts[number]):
            reason = UNNAMED
        elif number in untimely and not (
            period.compares and len(lines) <= _SNIPPET_LINES and len(untimely) < len(near)
        ):
            reason = OTHER_PERIOD
        for each in found:
            following = "".join(line.text for line in lines[each.place[1] + 1 : each.place[1] + 2])
            hearsay, background = (
                is_hearsay(each.read, subject.claim, following),
                period.excludes(each.read, each.dated),
            )
            set_aside = reason or OTHER_SUBJECT * subject.is_replaced_in(each.read)
            score = each.score * (_DOUBT if background else 1)
            marked.append(replace(each, score=score, hearsay=hearsay, set_aside=set_aside, background=background))
    return _of_bearing_documents(marked)


def _of_bearing_documents(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A rumour matches its claim word for word, so it sets no standard for the other documents."""
    counting = [each for each in candidates if not each.set_aside]
    best = max((each.score for each in counting if not each.hearsay), default=0)
    alone = best >= _SHARE_OF_BEST * max((each.score for each in candidates if each.set_aside), default=0)
    least = max(_ALSO_BEARS_FROM, _SHARE_OF_BEST * min(best, _CLOSE_ENOUGH))
    bearing = {each.place[0] for each in counting if each.score >= least or (alone and each.score == best)}
    return [each for each in candidates if each.place[0] in bearing or (each.set_aside and each.score >= least)]


def _context(outline: Outline) -> str:
    """A snippet's "he" is the subject of its title. In a long document, the title would make all sentences alike."""
    return f"{outline.title}: " if outline.title and len(outline.lines) <= _SNIPPET_LINES + 1 else ""
