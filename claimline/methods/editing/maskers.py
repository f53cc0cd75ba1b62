"""Two ways to find what is wrong with a claim. Each gives candidate corrections, with a log-probability."""

from collections.abc import Sequence

from claimline.inference.models.encoder import Encoder
from claimline.inference.models.infiller import Infiller, Masked
from claimline.inference.models.nli import Nli
from claimline.inference.models.rewriter import Rewrite, Rewriter
from claimline.methods.editing.differences import applied, legible, single_changes
from claimline.methods.editing.masking import claim_masks, cut_out
from claimline.methods.editing.qualifiers import qualified
from claimline.records import Case, in_reading_order, joined
from claimline.text.parses import Parser, parse_texts, with_roles
from claimline.text.spelling import tidied

_COPIED_CLAUSE_SCORE, _SINGLE_CHANGE_COST = -3.0, 2.0


def learned_candidates(cases: Sequence[Case], editor: Rewriter, beams: int) -> list[list[Rewrite]]:
    """Beam search chooses the span along with its filling. The span may be empty, which adds a qualifier."""
    pairs = [(legible(joined(case.sentences)), legible(case.claim)) for case in cases]
    return list(map(_candidates, cases, editor.rewrite(pairs, beams=beams, label="rewriting")))


def masked_claims(cases: Sequence[Case], parser: Parser, nli: Nli, encoder: Encoder) -> list[Masked]:
    """The paper's input: the role-tagged counter as the header, then the claim with its segments masked."""
    counters, claims = list(map(_counter, cases)), [case.claim for case in cases]
    masks = claim_masks(claims, parse_texts(parser, claims, "parsing"), list(map(" ".join, counters)), nli, encoder)
    parses = iter(parse_texts(parser, [text for texts in counters for text in texts], "parsing"))
    headers = [" ".join(with_roles(text, next(parses)) for text in texts) for texts in counters]
    rows = zip(headers, claims, masks, strict=True)
    return [Masked(header, cut_out(claim, spans)[0]) for header, claim, spans in rows]


def without_roles(cases: Sequence[Case], masked: Sequence[Masked]) -> list[Masked]:
    """The same masks under the plain counter."""
    return [Masked(" ".join(_counter(case)), gapped.kept) for case, gapped in zip(cases, masked, strict=True)]


def filled_candidates(masked: Sequence[Masked], editor: Infiller, beams: int) -> list[list[Rewrite]]:
    """They are scored by their rank alone."""
    found = editor.fill(masked, beams=beams, label="filling")
    return [[(text, -float(rank)) for rank, text in enumerate(texts)] for texts in found]


def _candidates(case: Case, rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    """A rewrite often mends one place and meddles with another, so each of its changes is tried alone too."""
    whole = [(applied(case.claim, text, joined(case.sentences)), score) for text, score in rewrites]
    single = [
        (variant, score - _SINGLE_CHANGE_COST) for text, score in whole for variant in single_changes(case.claim, text)
    ]
    return [*whole, *single, *((text, _COPIED_CLAUSE_SCORE) for text in qualified(case))]


def _counter(case: Case) -> list[str]:
    return [tidied(each.text) for each in in_reading_order(case.sentences)]
