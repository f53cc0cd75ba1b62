"""Which words the paper masks ("Beware of deception", section 4): in a training sentence, and in a claim."""

from collections.abc import Iterable, Sequence

from claimline.inference.models.encoder import Encoder
from claimline.inference.models.infiller import MAX_GAPS
from claimline.inference.models.nli import Nli
from claimline.records import Stance
from claimline.system.digests import fraction
from claimline.text.parses import Parse, Span, word_spans

_MASKED_SHARE = 0.3
_SEGMENT_WORDS = 6


def cut_out(text: str, spans: Iterable[Span]) -> tuple[tuple[str, ...], list[str]]:
    """The pieces that stay, and the pieces between them. Spans count words, and neighbours make one gap."""
    places, joined = word_spans(text), list[Span]()
    for start, end in sorted(spans):
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
    edges = [0, *(edge for start, end in joined[:MAX_GAPS] for edge in (places[start][0], places[end - 1][1]))]
    pieces = [text[start:end] for start, end in zip(edges, [*edges[1:], len(text)], strict=True)]
    return tuple(pieces[::2]), pieces[1::2]


def training_masks(parse: Parse) -> list[Span]:
    """Some of the nouns, adjectives and verbs, chosen by a hash."""
    content = [at for at in range(len(parse.words)) if parse.is_content(at) and parse.tags[at] != "CD"]
    content.sort(key=lambda at: fraction(f"{at} {parse.words}"))
    return [(at, at + 1) for at in content[: max(1, round(_MASKED_SHARE * len(content)))]]


def segments(parse: Parse) -> list[Span]:
    """The claim in parts that do not overlap: its largest short constituents, and the content words outside them."""
    spans = [*parse.constituents, *((at, at + 1) for at in range(len(parse.words)))]
    limit = min(_SEGMENT_WORDS, max(1, len(parse.words) // 2))
    found: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        is_free = not found or found[-1][1] <= start
        if is_free and end - start <= limit and any(map(parse.is_content, range(start, end))):
            found.append((start, end))
    return found


def claim_masks(
    claims: Sequence[str], parses: Sequence[Parse], counters: Sequence[str], nli: Nli, encoder: Encoder
) -> list[list[Span]]:
    """The segments that the counter contradicts or, if there are none, the one least similar to it."""
    parts = [
        (row, span, cut_out(claims[row], [span])[1][0]) for row, parse in enumerate(parses) for span in segments(parse)
    ]
    inferences = nli.infer([(counters[row], text) for row, _, text in parts], "masking")
    counter_vectors, vectors = encoder.embed(counters), encoder.embed([text for *_, text in parts])
    contradicted: list[list[Span]] = [[] for _ in claims]
    similarities: list[list[tuple[float, Span]]] = [[] for _ in claims]
    for (row, span, _), inference, vector in zip(parts, inferences, vectors, strict=True):
        contradicted[row] += [span] * (inference.stance is Stance.REFUTES)
        similarities[row].append((float(vector @ counter_vectors[row]), span))
    return [
        spans or [span for _, span in sorted(rest)[:1]] for spans, rest in zip(contradicted, similarities, strict=True)
    ]
