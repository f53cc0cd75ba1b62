"""Which part of a claim to rewrite ("Beware of deception", section 4)."""

from collections.abc import Sequence

from claimline.editing.parsing import Span, parse, segments
from claimline.inference.encoder import Encoder
from claimline.inference.nli import Nli
from claimline.records import Stance


def rank_segments(claims: Sequence[str], counters: Sequence[str], nli: Nli, encoder: Encoder) -> list[list[Span]]:
    """Each claim's segments: those that its counter contradicts, surest first, then the least similar to it.

    A segment that the counter holds word for word is not what is wrong with the claim, and is left out.
    """
    found = [
        (row, (start, end), counter, claim[start:end])
        for row, (claim, counter) in enumerate(zip(claims, counters, strict=True))
        for start, end in _parts(claim)
        if claim[start:end].casefold() not in counter.casefold()
    ]
    inferences = nli.infer([(counter, segment) for *_, counter, segment in found], "masking")
    counter_vectors, segment_vectors = encoder.embed(counters), encoder.embed([segment for *_, segment in found])
    ranked: list[list[tuple[float, float, Span]]] = [[] for _ in claims]
    for (row, span, *_), inference, vector in zip(found, inferences, segment_vectors, strict=True):
        contradiction = inference.confidence if inference.stance is Stance.REFUTES else 0.0
        ranked[row].append((-contradiction, float(vector @ counter_vectors[row]), span))
    return [[span for *_, span in sorted(own)] for own in ranked]


def _parts(claim: str) -> list[Span]:
    """The phrases, and each adjective alone, since a half-truth often hangs on one."""
    adjectives = [(word.start, word.end) for phrase in parse(claim) for word in phrase.words if word.tag == "JJ"]
    return list(dict.fromkeys([*segments(claim), *adjectives]))
