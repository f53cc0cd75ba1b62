"""The half-truth paper's own steps: mask what the evidence contradicts, fill the gaps, and pick one filling."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from claimline.inference.models.encoder import Encoder
from claimline.inference.models.infiller import Masked
from claimline.inference.models.nli import Nli
from claimline.methods.detection.detector import Detector
from claimline.methods.editing.differences import words
from claimline.methods.editing.masking import claim_masks, cut_out
from claimline.records import Case, in_reading_order
from claimline.text.parses import Parser, parse_texts, with_roles
from claimline.text.spelling import tidied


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


def paper_choice(cases: Sequence[Case], candidates: Sequence[Sequence[str]], detector: Detector) -> list[str | None]:
    """Those that the detector judges true come first, and then the one that shares most words with the claim."""
    edited = [replace(case, claim=text) for case, texts in zip(cases, candidates, strict=True) for text in texts]
    true = (detection.likeliest == "true" for detection in detector.detect(edited))
    ranked = [
        {text: (next(true), _overlap(text, case.claim)) for text in texts}
        for case, texts in zip(cases, candidates, strict=True)
    ]
    return [max(scores, key=scores.__getitem__, default=None) for scores in ranked]


def _overlap(candidate: str, claim: str) -> float:
    ours, theirs = Counter(words(candidate)), Counter(words(claim))
    return (ours & theirs).total() / max(1, (ours | theirs).total())


def _counter(case: Case) -> list[str]:
    return [tidied(each.text) for each in in_reading_order(case.sentences)]
