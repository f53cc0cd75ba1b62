"""A verdict's reason, in one or two sentences. Every name and number in it is the claim's or the evidence's."""

from collections.abc import Sequence

from claimline.labels import UNVERIFIED
from claimline.methods.explaining.accounts import Account, Cited, covering
from claimline.methods.explaining.quoting import closed, quoted
from claimline.methods.reading.candidates import OTHER_PERIOD, Candidate
from claimline.methods.reading.passages import rank
from claimline.methods.reading.periods import Period
from claimline.methods.reading.readings import Dossier
from claimline.records import Stance
from claimline.text.numbers import quantities

NO_EVIDENCE = "There is no evidence to check the claim against."


def reason_for(account: Account) -> str:
    finding = account.finding
    if finding.verdict == UNVERIFIED:
        return closed(_what_is_missing(account))
    dossier, first = finding.dossier, account.deciding[0].line
    if finding.disagreement:
        ours, theirs = (_first(account.deciding, side) for side in (Stance.SUPPORTS, Stance.REFUTES))
        if ours and theirs:
            return closed(
                f"The documents disagree: one says {quoted(ours, dossier)} and another {quoted(theirs, dossier)}"
            )
    if conflict := account.conflict:
        return closed(
            f"The claim says {conflict.claimed}; the evidence says {conflict.found}: {quoted(first, dossier)}"
        )
    if finding.verdict == "half-true" and account.is_mixed:
        return closed(_on_parts(account))
    if finding.verdict == "half-true" and account.unmentioned:
        return closed(f"The evidence does not mention {_listed(account.unmentioned)}. It says {quoted(first, dossier)}")
    opening = _opening(account)
    if dossier.sums.note and first in dossier.evidence.deciding:
        figures = (each for each in dossier.evidence.deciding if each == first or any(quantities(each.read)))
        quotes = " and ".join(dict.fromkeys(quoted(each, dossier) for each in figures))
        return f"{closed(f'{opening}: {quotes}')} {dossier.sums.note.replace('. It ', ', so it ')}"
    return closed(f"{opening}: {' and '.join(_quotes(account))}")


def _opening(account: Account) -> str:
    """Where the judge decided without a reading that says the same, the words are weaker."""
    verdict, plainly = account.finding.verdict, account.is_read_so
    if verdict == "true":
        return "The evidence bears the claim out" if plainly else "The evidence leans towards the claim"
    if verdict == "false":
        return "The evidence contradicts the claim" if plainly else "The evidence weighs against the claim"
    if account.is_supported:
        return (
            "The claim leaves this out"
            if account.omitted
            else "The evidence says much the same, but not clearly enough"
        )
    return (
        "The evidence goes against the claim, at least in part"
        if account.is_refuted
        else "The evidence stops short of the claim"
    )


def _quotes(account: Account) -> list[str]:
    """A second one where `true` took two lines, one for each of the claim's parts or facts."""
    dossier, first = account.finding.dossier, account.deciding[0].line
    lines = [first]
    if account.finding.verdict == "true" and len(account.parts) > 1:
        lines += [part.cited[0].line for part in account.parts if part.cited]
    elif account.finding.verdict == "true" and first in (together := covering(dossier.claim, dossier.evidence)):
        lines += [line for line, _ in account.deciding if line in together]
    return list(dict.fromkeys(quoted(line, dossier) for line in lines))[:2]


def _on_parts(account: Account) -> str:
    shown = _listed([part.text.rstrip(".") for part in account.parts if part.verdict == "true"], "and")
    if wrong := next((part for part in account.parts if part.verdict == "false"), None):
        quote = quoted(wrong.cited[0].line, account.finding.dossier)
        return f"The evidence bears out {shown}, but contradicts “{wrong.text.rstrip('.')}”: {quote}"
    open_parts = [part.text.rstrip(".") for part in account.parts if part.verdict != "true"]
    return f"The evidence bears out {shown}, but does not show {_listed(open_parts)}"


def _what_is_missing(account: Account) -> str:
    dossier = account.finding.dossier
    if not dossier.evidence.lines:
        return _why_nothing_counts(dossier)
    if any(part.verdict == "true" for part in account.parts) and dossier.evidence.shown.lines:
        return _on_parts(account)
    if (best := min(dossier.evidence.lines, key=rank)).hearsay or not dossier.evidence.shown.lines:
        return f"The evidence only passes the claim on, and does not show it: {quoted(best, dossier)}"
    nearest = quoted(covering(dossier.claim, dossier.evidence)[0], dossier)
    if account.unmentioned:
        return f"The evidence does not mention {_listed(account.unmentioned)}. The nearest passage says {nearest}"
    return f"No passage says whether this is so. The nearest says {nearest}"


def _why_nothing_counts(dossier: Dossier) -> str:
    nearest = next(iter(dossier.passed_over), None)
    if nearest and nearest.set_aside == OTHER_PERIOD:
        missing, other = f"this for {Period.of(dossier.claim)}", "period"
    else:
        missing, other = " or ".join(dossier.unnamed) or f"“{dossier.claim.rstrip('.')}”", "subject"
    lacking = f"The evidence has nothing on {missing}"
    return (
        f"{closed(lacking)} The nearest passage is about another {other}: {quoted(nearest, dossier)}"
        if nearest
        else lacking
    )


def _first(cited: Sequence[Cited], stance: Stance) -> Candidate | None:
    return next((each.line for each in cited if each.stance is stance), None)


def _listed(phrases: Sequence[str], joint: str = "or") -> str:
    marked = [f"“{phrase}”" for phrase in phrases]
    return f" {joint} ".join(filter(None, [", ".join(marked[:-1]), *marked[-1:]]))
