"""What every reader of claims returns."""

from dataclasses import dataclass, field

from claimline.records import Document

INCOMING_CORPUS = "incoming"
MAX_CLAIM_CHARACTERS = 5_000


@dataclass
class SourceClaim:
    id: str
    corpus: str
    claim: str
    source_rating: str
    split: str
    file: str
    row: int
    url: str = ""
    subjects: list[str] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    review: str = ""
    date: str = ""
    """When the claim was made, as 2020-08-25."""
    correction: str = ""
    """The claim as a person put it right."""
    shown: str = ""
    """Its words, less those that a person marked as unsupported."""
    deciding: list[str] = field(default_factory=list)
    """The sentences of its evidence that a person marked as its support."""
    evidence_found: bool = True
    """False when the source lacks the claim's evidence, as against holding only evidence that was dropped."""


@dataclass(frozen=True)
class Dropped:
    """A row that goes no further. `part` is "claim", or the document or pair that was dropped."""

    id: str
    part: str
    reason: str


@dataclass
class ClaimSet:
    claims: list[SourceClaim] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)

    def add(self, claim: SourceClaim) -> None:
        claim.claim = " ".join(claim.claim.split())
        if not claim.claim:
            self.drop(claim.id, "the claim is blank")
        elif len(claim.claim) > MAX_CLAIM_CHARACTERS:
            self.drop(claim.id, f"the claim is longer than {MAX_CLAIM_CHARACTERS:,} characters")
        else:
            self.claims.append(claim)

    def drop(self, claim_id: str, reason: str, part: str = "claim") -> None:
        self.dropped.append(Dropped(claim_id, part, reason))


def article_key(url: str) -> str:
    """`year/month/day/speaker/slug`, the part of an article's address that outlived PolitiFact's redesign."""
    return "/".join(url.split("?")[0].strip().strip("/").casefold().split("/")[-5:])
