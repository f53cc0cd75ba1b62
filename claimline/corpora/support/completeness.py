"""A file cut at the end of a row looks whole, and a user may have cut it on purpose. So it is named, not refused."""

from collections import Counter
from collections.abc import Iterable

STAND_IN = "invented stand-in for LIAR-PLUS"
"""The title of the bundled claims that take its place where its terms rule it out."""

_PUBLISHED = {"train": 10_269, "validation": 1_284, "test": 1_283}


def liar_shortfalls(splits: Iterable[str], profile: str) -> list[str]:
    found = Counter(splits)
    return [
        f"LIAR-PLUS's {split} split has {found[split]:,} of the published {whole:,} claims. "
        "If its file is cut short, replace it."
        for split, whole in _PUBLISHED.items()
        if found and found[split] < whole and profile != "sample"
    ]
