"""A question and its answer. The answer is what decides, and means nothing without the question."""

from collections.abc import Iterable

from claimline.methods.reading.candidates import Candidate

_BARE_WORDS = 3
"""An answer as short as "No." is explained by the sentence after it."""


def answer_to(line: Candidate, lines: Iterable[Candidate]) -> Candidate:
    """Any line but a question with an answer stands for itself."""
    at, (document, position) = {each.place: each for each in lines}, line.place
    if not (line.read.endswith("?") and (answer := at.get((document, position + 1)))):
        return line
    return at.get((document, position + 2), answer) if answer.words <= _BARE_WORDS else answer


def with_its_question(line: Candidate, lines: Iterable[Candidate]) -> list[Candidate]:
    """Neighbouring lines, in their order."""
    at, (document, position) = {each.place: each for each in lines}, line.place
    before, earlier = (at.get((document, position - step)) for step in (1, 2))
    if before and before.read.endswith("?"):
        return [before, line]
    if before and earlier and before.words <= _BARE_WORDS and earlier.read.endswith("?"):
        return [earlier, before, line]
    return [line]
