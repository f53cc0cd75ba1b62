import re
from collections.abc import Sequence

from claimline.checking.pipeline import Batch
from claimline.checking.results import Evidence, Part
from claimline.methods.explaining.accounts import Cited
from claimline.methods.explaining.reasons import NO_EVIDENCE, reason_for
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.readings import Question


def reason(batch: Batch) -> list[str]:
    return [reason_for(account) if question.documents else NO_EVIDENCE for question, account in batch.answered]


def parts(batch: Batch) -> list[list[Part]]:
    return [
        [
            Part(
                text=part.text if len(account.parts) > 1 else question.claim,
                verdict=part.verdict,
                evidence=_evidence(part.cited, question),
            )
            for part in account.parts
        ]
        for question, account in batch.answered
    ]


def omitted(batch: Batch) -> list[str | None]:
    return [
        _word_for_word(account.omitted, question) if account.omitted else None for question, account in batch.answered
    ]


def evidence(batch: Batch) -> list[list[Evidence]]:
    return [_evidence(account.cited, question) for question, account in batch.answered]


def _evidence(cited: Sequence[Cited], question: Question) -> list[Evidence]:
    return [
        Evidence(
            text=_word_for_word(line, question),
            source=line.sentence.source,
            stance=stance.value,
            place=f"sentence {line.sentence.position + 1}",
        )
        for line, stance in cited
    ]


def _word_for_word(line: Candidate, question: Question) -> str:
    """With the document's own spaces and line breaks."""
    text, document = line.sentence.text, question.documents[line.sentence.document].text
    found = None if text in document else re.search(r"\s+".join(map(re.escape, text.split())), document)
    return found[0] if found else text
