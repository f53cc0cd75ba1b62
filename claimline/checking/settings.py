from pydantic import Field

from claimline.settings import Settings


class ReviewSettings(Settings):
    review_below: float = Field(0.6, ge=0, le=1)
    """`needs_review` is set when the likeliest verdict's probability is under this."""
