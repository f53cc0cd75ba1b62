from claimline.methods.editing.differences import words


def sari(claim: str, edited: str, reference: str) -> float:
    """The mean F1 of the kept, the added and the deleted n-grams of lower-cased words, for n from 1 to 4.

    Other definitions take only the precision of deletions, which rewards the unedited claim.
    """
    scores = []
    for size in range(1, 5):
        source, ours, theirs = (_ngrams(words(text), size) for text in (claim, edited, reference))
        scores += [_f1(source & ours, source & theirs), _f1(ours - source, theirs - source)]
        scores.append(_f1(source - ours, source - theirs))
    return 100 * sum(scores) / len(scores)


def _ngrams(text: list[str], size: int) -> set[tuple[str, ...]]:
    return {tuple(text[start : start + size]) for start in range(len(text) - size + 1)}


def _f1(ours: set[tuple[str, ...]], theirs: set[tuple[str, ...]]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1


def correction_score(claim: str, correction: str, reference: str) -> float:
    """From 0 to 1. A claim that got no correction counts as unedited."""
    return sari(claim, correction or claim, reference) / 100
