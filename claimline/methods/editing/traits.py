"""What the ranker is told of a candidate correction."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import log1p

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from claimline.methods.editing.differences import changes, words
from claimline.methods.editing.proposals import Proposal, Source
from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.methods.reading.arithmetic import rivals_of, unconfirmed
from claimline.methods.reading.marker import missing_from
from claimline.methods.reading.words import NEGATION, share_in, stems, weight

_LONG_WORDS = 100


def traits_of(wrong: WrongClaim, proposals: Sequence[Proposal]) -> list[dict[str, float]]:
    """The first proposal is the claim itself."""
    best, is_long = max(each.likelihood for each in proposals), len(wrong.evidence.split()) > _LONG_WORDS
    rows = []
    for each in proposals:
        traits = _traits(wrong, each) | {
            "unlikeliness": min(30, best - each.likelihood) / 5,
            "unlikeliness, log": log1p(best - each.likelihood),
        }
        # A claim about a long text is mostly mended by a deletion, and one about a sentence by a replacement.
        rows.append(traits | {f"{name}, in long evidence": is_long * value for name, value in traits.items()})
    return rows


def _traits(wrong: WrongClaim, proposal: Proposal) -> dict[str, float]:
    claim, text = wrong.claim, proposal.text
    before, after, changed = words(claim), words(text), list(changes(claim, text))
    removed, added = ([word for change in changed for word in change[side]] for side in (0, 1))
    lost, gained = stems(claim) - stems(text), stems(text) - stems(claim)
    shown_pairs, new_pairs = set(pairwise(words(wrong.evidence))), set(pairwise(after)) - set(pairwise(before))
    ends_badly = after[-1:] != before[-1:] and after[-1] in ENGLISH_STOP_WORDS
    return {
        **{f"from {source}": float(source in proposal.sources) for source in Source if source is not Source.LLM},
        f"from {Source.EDITOR}": float(bool({Source.EDITOR, Source.LLM} & proposal.sources)),
        "unchanged": float(not proposal.sources),
        "unchanged, and all its words are shown": float(not proposal.sources and not wrong.unshown),
        "sources that agree": float(len(proposal.sources) > 1),
        "places changed": len(changed) / 2,
        "words removed": log1p(len(removed)),
        "words added": log1p(len(added)),
        "share removed": len(removed) / max(1, len(before)),
        "only removes": float(bool(removed) and not added),
        "only adds": float(bool(added) and not removed),
        "no content changes": float(bool(changed) and not lost and not gained),
        "changes the opening": float(before[:1] != after[:1]),
        **_doubts(wrong, text),
        "unshown words removed": weight(lost & wrong.unshown) / max(1, weight(wrong.unshown)),
        "words found nowhere removed": log1p(weight(lost.intersection(wrong.unfound))),
        "a name or figure found nowhere stays": float(bool(_marked(text).intersection(wrong.unfound))),
        "shown words removed": log1p(weight(lost - wrong.unshown)),
        "shown words added": log1p(weight(gained & wrong.known)),
        "unshown words added": log1p(weight(gained - wrong.known)),
        "share in the deciding line": share_in(stems(text), " ".join(wrong.lines[:1])),
        "new word pairs that the evidence has": len(new_pairs & shown_pairs) / max(1, len(new_pairs)),
        "figures in conflict": float(_conflicts(text, wrong)),
        "a figure is dropped": float(_digits(text) < _digits(claim)),
        "a negation changes": float(len(NEGATION.findall(text)) != len(NEGATION.findall(claim))),
        "negated like the deciding line": float(
            bool(NEGATION.search(text)) == bool(NEGATION.search(" ".join(wrong.lines[:1])))
        ),
        "repeats itself": float(_repeats(after) > _repeats(before)),
        "ends in the middle of a clause": float(ends_badly),
        "leaves a quotation or a bracket open": float(_is_open(text) and not _is_open(claim)),
    }


def _doubts(wrong: WrongClaim, text: str) -> dict[str, float]:
    lost = missing_from(text, [word[0] for word in wrong.words])
    removed, kept = (
        [doubt for doubt, gone in zip(wrong.doubts, lost, strict=False) if gone == side] for side in (True, False)
    )
    return {
        "doubt removed": log1p(sum(removed)),
        "trust removed": log1p(len(removed) - sum(removed)),
        "share of the doubt removed": sum(removed) / (sum(wrong.doubts) + 0.1),
        "mean doubt of the words removed": sum(removed) / max(1, len(removed)),
        "most doubt that stays": max(kept, default=0),
    }


def _marked(text: str) -> frozenset[str]:
    return stems(" ".join(word for word in text.split()[1:] if not word.islower()))


def _conflicts(text: str, wrong: WrongClaim) -> bool:
    return any(rivals_of(each, text, line) for each in unconfirmed(text, [wrong.evidence]) for line in wrong.lines[:1])


def _digits(text: str) -> int:
    return len(re.findall(r"\d[\d.,]*", text))


def _repeats(text: Sequence[str]) -> int:
    pairs = [pair for pair in pairwise(text) if not set(pair) <= ENGLISH_STOP_WORDS]
    return len(pairs) - len(set(pairs)) + sum(first == second for first, second in pairwise(text))


def _is_open(text: str) -> bool:
    return text.count('"') % 2 == 1 or text.count("(") != text.count(")")
