"""Which of a claim's documents may be its evidence."""

from collections.abc import Iterable
from typing import NamedTuple

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.leaks import MAX_REVIEW_SHARE, ReviewWording, leak_in
from claimline.records import Document


class Page(NamedTuple):
    url: str
    text: str
    title: str = ""
    headings: str = ""

    @property
    def whole(self) -> str:
        return f"{self.title}\n\n{self.text}".strip()


def add_with_documents(corpus: ClaimSet, claim: SourceClaim, pages: Iterable[Page], most: int) -> None:
    """For a label that says what the pages show, and so means nothing without them."""
    attach_documents(corpus, claim, pages, most)
    if claim.documents:
        corpus.add(claim)
    else:
        corpus.drop(claim.id, "none of its documents is fit to be evidence")


def attach_documents(corpus: ClaimSet, claim: SourceClaim, pages: Iterable[Page], most: int) -> None:
    """Keep the first `most` pages that are fit to be evidence, and record why each other one was dropped."""
    review = ReviewWording(claim.review, claim.claim)

    def objection(page: Page) -> str | None:
        if not page.text:
            return "the document holds no prose"
        if leak := leak_in(page.url, " ".join(page.whole.split()), page.headings):
            return leak
        if len(claim.documents) >= most:
            return "beyond ingest_claims.documents"
        return "repeats the review article" if review.share_of(page.whole) > MAX_REVIEW_SHARE else None

    for page in pages:
        if reason := objection(page):
            corpus.drop(claim.id, reason, part=page.url)
        else:
            claim.documents.append(Document(page.url, page.whole))
