import re

from claimline.system.digests import digest


def claim_key(text: str) -> str:
    """The same for one claim in any corpus, whatever became of its quotes, accents, spacing and leading "Says"."""
    lowered = re.sub(r"^\W*says( that)?", "", text.casefold())
    return digest(re.sub(r"[^a-z0-9]", "", lowered) or lowered)[:16]
