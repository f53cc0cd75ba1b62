"""Give each claim another claim's evidence, to teach and to test `unverified`."""

from collections import defaultdict
from collections.abc import Sequence

from claimline.system.digests import fraction


def partners(keys: Sequence[str], groups: Sequence[str]) -> dict[int, int]:
    """For each row, a row of its group with another claim. A row whose group has none is left out."""
    members: dict[str, dict[str, int]] = defaultdict(dict)
    for row, (key, group) in enumerate(zip(keys, groups, strict=True)):
        members[group].setdefault(key, row)
    chosen: dict[tuple[str, str], int] = {}
    for group, rows in members.items():
        ring = sorted(rows, key=fraction)
        chosen |= {(key, group): rows[ring[at - 1]] for at, key in enumerate(ring) if len(ring) > 1}
    return {row: chosen[place] for row, place in enumerate(zip(keys, groups, strict=True)) if place in chosen}
