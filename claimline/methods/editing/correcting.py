"""From a half-true or false claim to its smallest correction: propose, rank, and check the best again."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from claimline.inference.models.infiller import Infiller
from claimline.inference.models.rewriter import Rewriter
from claimline.methods.editing.differences import as_typed, meaning_of
from claimline.methods.editing.paper import masked_claims, paper_choice
from claimline.methods.editing.proposals import (
    LONGEST_CLAIM,
    Proposal,
    Source,
    invents,
    llm_rewrites,
    proposals,
    rewrites,
)
from claimline.methods.editing.ranker import Ranker
from claimline.methods.editing.settings import EditSettings
from claimline.methods.editing.traits import traits_of
from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.methods.explaining.accounts import Account
from claimline.methods.reading.readings import Question
from claimline.methods.reading.verifier import Verifier
from claimline.methods.reading.words import NEGATION, stems
from claimline.records import joined
from claimline.text.parses import Parser

CORRECTED_VERDICTS = ("half-true", "false")

_OFFERED = "offered"
_LEAST_SUPPORT = 0.5
_WORDS_TO_SPARE = 150
"""No further candidate is tried once the reader has read this many words for a claim's corrections."""


@dataclass
class Trial:
    text: str
    sources: list[str] = field(default_factory=list)
    score: float = 0.0
    """How far the ranker prefers it to the unchanged claim."""
    outcome: str = "not tried"


def offered(trials: Sequence[Trial]) -> str | None:
    return next((each.text for each in trials if each.outcome == _OFFERED), None)


def _only_denies(correction: str, claim: str) -> bool:
    return stems(correction) == stems(claim) and len(NEGATION.findall(correction)) != len(NEGATION.findall(claim))


def changes_the_subject(correction: str, claim: str) -> bool:
    """Whether it opens otherwise and is mostly new, as any true sentence of the evidence would be."""
    ours, theirs = stems(claim), stems(correction)
    return correction.split()[:1] != claim.split()[:1] and 2 * len(ours & theirs) < min(len(ours), len(theirs))


class Corrector:
    def __init__(
        self, editor: Path, ranker: Path, verifier: Verifier, parser: Parser | None, settings: EditSettings
    ) -> None:
        """Only the paper's masker needs a parser."""
        runtime = verifier.nli.runtime
        self._rewriter, self._infiller = Rewriter(editor, runtime), Infiller(editor, runtime)
        self._ranker, self._verifier, self._parser, self._settings = Ranker.load(ranker), verifier, parser, settings

    def correct(self, questions: Sequence[Question], accounts: Sequence[Account]) -> list[list[Trial]]:
        """Each claim's best candidates, with what became of them. None where the verdict needs no correction."""
        rows = [
            row
            for row, (question, account) in enumerate(zip(questions, accounts, strict=True))
            if account.finding.verdict in CORRECTED_VERDICTS and len(question.claim.split()) <= LONGEST_CLAIM
        ]
        asked, wrong = [questions[row] for row in rows], [accounts[row] for row in rows]
        choose = self._as_in_the_paper if self._settings.filter == "paper" else self._supported
        trials = dict(zip(rows, choose(asked, wrong), strict=True)) if rows else {}
        return [trials.get(row, []) for row in range(len(questions))]

    def _supported(self, questions: Sequence[Question], accounts: Sequence[Account]) -> list[list[Trial]]:
        claims = list(map(self._wrong_claim, questions, accounts))
        written = {Source.EDITOR: self._edited(claims, accounts)}
        if llm := self._verifier.second_reader:
            written[Source.LLM] = llm_rewrites(claims, llm)
        by_claim = [{source: texts[row] for source, texts in written.items()} for row in range(len(claims))]
        found = proposals(claims, by_claim, self._rewriter)
        trials = list(map(self._ranked, questions, accounts, claims, found))
        for turn in range(self._settings.tries):
            going = [
                (question, of_claim[turn])
                for question, claim, of_claim in zip(questions, claims, trials, strict=True)
                if turn < len(of_claim)
                and not offered(of_claim)
                and turn * len(claim.evidence.split()) < _WORDS_TO_SPARE
            ]
            self._check_again([(question._replace(claim=trial.text), trial) for question, trial in going])
        return trials

    def _ranked(
        self, question: Question, account: Account, wrong: WrongClaim, found: Sequence[Proposal]
    ) -> list[Trial]:
        """Those that the ranker prefers to no change."""
        unchanged, *scores = self._ranker.scores(traits_of(wrong, found))
        # What the reader finds supported is wrong only for what it leaves out, so that is what must be added.
        wanted = stems(account.omitted.read) - stems(wrong.claim) if account.omitted and account.is_supported else None
        may_be_denied = account.is_refuted or account.finding.verdict == "false"
        trials = [
            Trial(
                as_typed(question.claim, wrong.claim, each.text),
                sorted(map(str, each.sources)),
                round(score - unchanged, 2),
            )
            for each, score in zip(found[1:], scores, strict=True)
            if score > unchanged
            and not (account.conflict and Source.TRIMMED in each.sources)
            and not changes_the_subject(each.text, wrong.claim)
            and (wanted is None or wanted & stems(each.text))
            and (may_be_denied or not _only_denies(each.text, wrong.claim))
        ]
        return sorted(trials, key=lambda each: -each.score)[: self._settings.tries]

    def _check_again(self, tried: Sequence[tuple[Question, Trial]]) -> None:
        """One reading turns most candidates down, and only the others get a whole verdict."""
        plans = [self._verifier.plan(question) for question, _ in tried]
        firsts = self._verifier.read([each.first_only for each in plans], "reading corrections")
        supported = []
        for (_, trial), plan, first in zip(tried, plans, firsts, strict=True):
            trial.outcome = "the reader does not find it supported"
            # A deletion asserts nothing new, so it is left to the judge, who knows more than this one reading.
            least = 0 if Source.TRIMMED in trial.sources else _LEAST_SUPPORT
            if any(each.impression.supports >= least and each.impression.refutes < 0.5 for each in first.readings):
                supported.append((plan, trial))
        findings = self._verifier.carry_out([plan for plan, _ in supported], "checking corrections")
        for (_, trial), finding in zip(supported, findings, strict=True):
            trial.outcome = _OFFERED if finding.verdict == "true" else f"judged {finding.verdict}"

    def _as_in_the_paper(self, questions: Sequence[Question], accounts: Sequence[Account]) -> list[list[Trial]]:
        claims, cases = list(map(self._wrong_claim, questions, accounts)), [each.finding.case for each in accounts]
        candidates = [
            [
                text
                for text in texts
                if meaning_of(text) != meaning_of(case.claim) and not invents(text, case.claim, joined(case.sentences))
            ]
            for case, texts in zip(cases, self._edited(claims, accounts), strict=True)
        ]
        chosen = paper_choice(cases, candidates, self._verifier.detector)
        return [[Trial(text, [str(Source.EDITOR)], outcome=_OFFERED)] if text else [] for text in chosen]

    def _edited(self, claims: Sequence[WrongClaim], accounts: Sequence[Account]) -> list[list[str]]:
        if self._settings.masker == "learned":
            return rewrites(claims, self._rewriter, self._settings.beams)
        assert self._parser is not None
        cases = [replace(each.finding.case, claim=wrong.claim) for wrong, each in zip(claims, accounts, strict=True)]
        masked = masked_claims(cases, self._parser, self._verifier.nli, self._verifier.encoder)
        return self._infiller.fill(masked, beams=self._settings.beams, label="filling")

    def _wrong_claim(self, question: Question, account: Account) -> WrongClaim:
        deciding = [line for line, _ in account.deciding]
        wrong = WrongClaim.of(question.claim, account.finding.dossier, self._verifier.reader, deciding)
        return replace(wrong, catches=(account.omitted.read,) if account.omitted else ())
