from collections.abc import Callable, Set

from claimline.text.parses import Parse


def _roles(parse: Parse) -> Set[object]:
    """Each with its verb, so that the roles of a missed verb are missed too."""
    verbs = (min((role.start for role in frame if role.label == "V"), default=None) for frame in parse.frames)
    return {
        (verb, role) for verb, frame in zip(verbs, parse.frames, strict=True) for role in frame if role.label != "V"
    }


MEASURES: dict[str, Callable[[Parse], Set[object]]] = {
    "tags": lambda parse: set(enumerate(parse.tags)),
    "constituents": lambda parse: set(parse.constituents) - {(0, len(parse.words))},
    "roles": _roles,
}


def agreement(gold: Parse, found: Parse) -> dict[str, int]:
    """For each measure, the counts whose sums give its F1: twice the items shared, over the items of both."""
    counts = {}
    for name, items in MEASURES.items():
        counts[f"{name}_shared"] = 2 * len(items(gold) & items(found))
        counts[f"{name}_all"] = len(items(gold)) + len(items(found))
    return counts
