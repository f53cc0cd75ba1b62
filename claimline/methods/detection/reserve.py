"""What the detector leaves to the judge, which must see how it does on claims that it has not learned."""

from claimline.system.digests import fraction

_SHARE = 0.1


def is_reserved(claim: str) -> bool:
    """`claim` is its text or its key."""
    return fraction(f"reserve {claim}") < _SHARE
