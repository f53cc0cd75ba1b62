from typing import Literal

from pydantic import Field, field_validator

from claimline.corpora.support.corpus import Corpus
from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.labels import SourceRating
from claimline.settings import Settings

_XCLAIMCHECK_DOMAINS = {
    "Public Policy and Finance": ["Economy", "Taxes", "State Budget", "Federal Budget", "Health Care", "Environment"],
    "Political Issues": ["Candidate Biography", "Elections", "Jobs", "Government Regulation"],
    "Legal and Regulatory Affairs": [
        "Legal Issues",
        "LGBTQ",
        "Criminal Justice",
        "Homeland Security",
        "Social Security",
    ],
    "Infrastructure and Services": ["Technology", "Transportation", "Energy", "Education", "Sports"],
    "Global Affairs and Security": ["History", "Terrorism", "Military", "Religion", "Immigration", "Foreign Policy"],
}


class TermsSettings(Settings):
    commercial: bool = False
    """Leave out the corpora that are for research only, are non-commercial, or state no terms."""
    permitted: list[str] = Field([])
    """Those of them that you have leave to use all the same, by their names under sources."""

    def allow(self, name: str, corpus: Corpus) -> bool:
        return not self.commercial or corpus.commercial or name in self.permitted

    def admit(self, other: "TermsSettings") -> bool:
        """Whether a model that was trained under the other terms may be used under these."""
        return not self.commercial or (other.commercial and set(other.permitted) <= set(self.permitted))


class IngestSettings(Settings):
    ratings: dict[str, SourceRating] = Field({})
    """Further spellings of the six ratings, such as `largely true: mostly-true`."""

    @field_validator("ratings", mode="before")
    @classmethod
    def _as_words(cls, given: object) -> object:
        """YAML reads a bare `true`, `false` or `1` as something other than text."""
        if not isinstance(given, dict):
            return given
        return {str(spelling): str(rating).lower() for spelling, rating in given.items()}


class DocumentSettings(Settings):
    documents: int = Field(10, ge=1)
    """Documents kept for a claim, in the source's order, after fact-checkers' pages are taken out."""


class BatchForm(Settings):
    columns: dict[Literal["claim", "evidence", "rating", "id", "date", "topic", "url", "correction"], str] = Field({})
    encoding: str | None = None
    sheet: str | None = None


class IncomingSettings(Settings):
    files: dict[str, BatchForm] = Field({})
    """How to read files whose names match, as in `"desk-*.csv": {columns: {claim: Statement}, encoding: cp1252}`."""
    bad_share: float = Field(0.2, ge=0, le=1)
    """Bad rows of a file in data/incoming are set aside. Past this share of its rows, the run stops."""


class SplitSettings(Settings):
    keep_unlisted: bool = True
    """Keep the claims that XClaimCheck does not list, in their source's own split."""


class TopicSettings(Settings):
    domains: dict[str, list[str]] = Field(_XCLAIMCHECK_DOMAINS, min_length=2)
    """The topics of each domain. Define your own from XClaimCheck's 26 topics and from your sources' tags."""

    @field_validator("domains")
    @classmethod
    def _usable(cls, domains: dict[str, list[str]]) -> dict[str, list[str]]:
        if ALL_DOMAINS in domains:
            raise ValueError(f'"{ALL_DOMAINS}" stands for every domain together, so no domain can have that name')
        return domains
