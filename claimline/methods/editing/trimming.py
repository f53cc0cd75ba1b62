"""Corrections that take out of a claim what the evidence does not show, a whole phrase or modifier at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from claimline.methods.editing.differences import TOKEN, spliced
from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.methods.reading.parts import first_verb_at
from claimline.methods.reading.words import stems, weight
from claimline.text.numbers import quantities

Span = tuple[int, int]
"""Of tokens."""

_ADJUNCTS = frozenset(
    re.findall(
        r"\S+",
        ", in on at by for from with as after before during since until over near following amid despite ahead because "
        "while when where across against through under without between last this next but",
    )
)
"""Each opens a phrase that a sentence can do without, and that can follow whatever went before."""
_BOUND = frozenset(("and", "of", "who", "which"))
"""These open one that hangs on the word before it."""
_BEFORE_A_VERB = re.compile(r"(?:is|are|was|were|be|been|has|have|had|will|would|can|could|to|not)")
_MODIFY_TOO = ("former", "latter", "last", "next", "several", "many")
"""They have no stem, since they are too common to match a sentence by."""
_PHRASES_AT_ONCE = 3
_MOST_SINGLE, _MOST_JOINT = 8, 4
_LOSS_WEIGHT = 0.5
_DOUBTED, _DOUBT_WEIGHT = 0.3, 3


def trimmed(wrong: WrongClaim) -> list[str]:
    """The most promising: they lose the most that is unshown, and the least that is shown."""
    tokens = list(TOKEN.finditer(wrong.claim.rstrip(".!")))
    held = [stems(each[0]) for each in tokens]
    doubts = [max(wrong.doubts_within(*each.span()), default=_DOUBTED) for each in tokens]

    def worth(*spans: Span) -> float:
        lost = frozenset().union(*(found for start, end in spans for found in held[start:end]))
        return (
            weight(lost & wrong.unshown)
            + weight(lost.intersection(wrong.unfound))
            - _LOSS_WEIGHT * weight(lost - wrong.unshown)
            + _DOUBT_WEIGHT * sum(doubt - _DOUBTED for start, end in spans for doubt in doubts[start:end])
        )

    unshown = [
        bool(found & wrong.unshown) or (bool(found) and doubt > _DOUBTED)
        for found, doubt in zip(held, doubts, strict=True)
    ]
    verb_at = first_verb_at(wrong.claim)
    # Where the verb is not known, it is taken to stand before the middle.
    verb = next((at for at, each in enumerate(tokens) if each.start() == verb_at), len(tokens) // 3)
    spans = {
        (start, end)
        for start, end in (*_phrases(tokens, unshown), *_modifiers(tokens, unshown, wrong.claim))
        if any(unshown[start:end]) and not start <= verb < end and not (start == verb + 1 and end == len(tokens))
    }
    single = sorted(sorted(spans), key=worth, reverse=True)[:_MOST_SINGLE]
    joint = [
        chosen
        for count in (2, 3)
        for chosen in combinations(sorted(single), count)
        if all(first[1] <= second[0] for first, second in combinations(chosen, 2))
        and sum(end - start for start, end in chosen) <= len(tokens) / 2
    ]
    joint.sort(key=lambda chosen: -worth(*chosen))
    return [_without(wrong.claim, tokens, chosen) for chosen in (*zip(single), *joint[:_MOST_JOINT])]


def _phrases(tokens: Sequence[re.Match[str]], unshown: Sequence[bool]) -> Iterator[Span]:
    """From a preposition, a conjunction or a comma: to a later one, to the end, or to the end of an unshown name."""
    words = [each[0] for each in tokens]
    opens = [at for at, word in enumerate(words) if word.lower() in _ADJUNCTS | _BOUND]
    opens = [at for at in opens if at - 1 not in opens]
    for number, start in enumerate(opens):
        later = opens[number + 1 :]
        ends = [*[at for at in later if words[at] in _ADJUNCTS][:_PHRASES_AT_ONCE], len(words)]
        if not start:
            yield from ((0, end + 1) for end in ends if words[end : end + 1] == [","])
            continue
        if words[start] == "and" and {"between", "both"} & set(words[:start]):
            continue
        is_named = words[start - 1].istitle() and words[start + 1 : start + 2] != ["the"]
        if words[start] == "of" and (is_named or not any(map(str.istitle, words[start + 1 : start + 3]))):
            continue
        # A name after a comma explains the word before it, and cannot stay without that.
        yield from (
            (start, end)
            for end in ends
            if words[end : end + 1] != [","] or not words[end + 1 : end + 2] or words[end + 1].islower()
        )
        if words[start] == ",":
            yield from ((start, end + 1) for end in ends if words[end : end + 1] == [","])
        for end in range(start + 2, min([*later, len(words)])):
            if unshown[end - 1] and not words[end - 1].islower() and _BEFORE_A_VERB.fullmatch(words[end]):
                yield start, end


def _modifiers(tokens: Sequence[re.Match[str]], unshown: Sequence[bool], claim: str) -> Iterator[Span]:
    """What stands before a noun or a name: "Former", "46-year-old", "More than 60"."""
    is_content = [bool(stems(each[0])) or each[0].lower() in _MODIFY_TOO for each in tokens]
    bounded = {each.end: each.start for each in quantities(claim)}
    for end in range(1, len(tokens)):
        splits_a_figure = any(first < tokens[end].start() < last for last, first in bounded.items())
        if splits_a_figure or not (unshown[end - 1] and is_content[end]):
            continue
        start = end - 1
        if tokens[start].end() in bounded:
            start = next(at for at, each in enumerate(tokens) if each.end() > bounded[tokens[end - 1].end()])
        starts = [start]
        for goes_on in (unshown, is_content):
            while start and goes_on[start - 1]:
                start -= 1
            starts.append(start)
        words = ["", *(each[0] for each in tokens)]
        for start in starts:
            # "Scotland full-back Stuart Hogg" would become one long name.
            joins_names = words[start][:1].isupper() and bool(stems(words[start])) and words[end + 1][:1].isupper()
            is_a_verb = _BEFORE_A_VERB.fullmatch(words[start]) and words[start + 1].isalpha()
            is_a_measure = words[start] in _ADJUNCTS and tokens[end - 1].end() in bounded
            if not (joins_names or is_a_measure or is_a_verb):
                yield start, end


def _without(claim: str, tokens: Sequence[re.Match[str]], spans: Sequence[Span]) -> str:
    for start, end in sorted(spans, reverse=True):
        claim = spliced(claim, tokens[start].start(), tokens[end - 1].end(), "")
    return claim
