"""From the tagger's scores to well-formed constituents and frames."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from claimline.text.parses import Role, Span, as_roles

Scores = NDArray[np.float32]


def best_constituents(scores: Scores) -> list[Span]:
    """The spans that score above 0, less any that crosses a surer one."""
    found = [(-scores[first, last], first, last + 1) for first, last in np.argwhere(np.triu(scores > 0, 1)).tolist()]
    kept: list[Span] = []
    for _, start, end in sorted(found):
        if not any(start < left < end < right or left < start < right < end for left, right in kept):
            kept.append((start, end))
    return sorted(kept)


def best_frame(scores: Scores, tags: Sequence[str], verb: int) -> list[Role]:
    """Viterbi's algorithm: V stands at the verb alone, and I- follows only a tag of its own role."""
    inside = np.array([tag.startswith("I-") for tag in tags])
    roles = np.array([tag[2:] for tag in tags])
    steps = np.where(inside[:, None] & (roles[:, None] != roles), -np.inf, 0)
    at_verb = np.arange(len(scores))[:, None] == verb
    scores = np.where(at_verb == (np.array(tags) == "B-V"), scores, -np.inf)
    best, origins = np.where(inside, -np.inf, scores[0]), []
    for row in scores[1:]:
        origins.append((best + steps).argmax(axis=1))
        best = row + best[origins[-1]] + steps[range(len(tags)), origins[-1]]
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return list(as_roles([tags[at] for at in reversed(path)]))
