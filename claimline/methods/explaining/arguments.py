"""One argument for each document, composed from the readings, for a model that has no LLM to write them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from claimline.methods.explaining.accounts import Account, Cited
from claimline.methods.explaining.quoting import closed, quoted
from claimline.methods.reading.passages import rank
from claimline.methods.reading.readings import Scope
from claimline.records import Case, Document, Stance


class Composed(NamedTuple):
    text: str
    document: int
    quote: str

    def holds_to(self, document: Document) -> bool:
        """Whether every word and figure that it quotes is the document's."""
        return set(re.findall(r"\w+", self.quote.lower())) <= set(re.findall(r"\w+", document.text.lower()))


def composed(account: Account) -> Iterator[Composed]:
    """The document that weighed most comes first."""
    leading: dict[int, Cited] = {}
    for each in account.cited:
        leading.setdefault(each.line.place[0], each)
    for document, cited in leading.items():
        quote = quoted(cited.line, account.finding.dossier)
        yield Composed(closed(f"{_bearing(account, cited)}: {quote}"), document, quote)


def case_to_argue(account: Account) -> Case:
    """For an LLM: the lines that the verdict rests on."""
    lines = sorted((line for line, _ in account.cited), key=rank)
    return Case(account.finding.dossier.claim, [line.sentence for line in lines], bool(lines))


def _bearing(account: Account, cited: Cited) -> str:
    line, stance = cited
    if account.conflict and line == account.conflict.line:
        return f"It gives {account.conflict.found} where the claim says {account.conflict.claimed}"
    if line == account.omitted:
        return "It adds a fact that the claim leaves out"
    if line.hearsay:
        return "It only passes the claim on, which shows nothing"
    if stance is not Stance.NEUTRAL:
        parts = [part.text.rstrip(".") for part in account.parts if cited in part.cited]
        what = f"the part “{parts[0]}”" if len(parts) == 1 < len(account.parts) else "the claim"
        return f"It {'supports' if stance is Stance.SUPPORTS else 'contradicts'} {what}"
    alone = (each for each in account.finding.dossier.of(Scope.PASSAGE) if line in each.passage.lines)
    if (read := next((each.impression.stance for each in alone), Stance.NEUTRAL)) is not Stance.NEUTRAL:
        return f"By itself it leans {'towards' if read is Stance.SUPPORTS else 'against'} the claim, but did not decide"
    return "It is on the subject, but by itself does not settle the claim"
