"""Each corpus of rated claims that dvc.yaml names for this stage, and XClaimCheck's list. All are optional."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict

import pandas as pd

from claimline.corpora.support.claims import ClaimSet
from claimline.corpora.support.corpus import Corpus, corpus_named
from claimline.corpora.support.leaks import ReviewWording
from claimline.corpora.support.settings import DocumentSettings, IngestSettings
from claimline.corpora.xclaimcheck import read_xclaimcheck
from claimline.records import SPLITS
from claimline.tasks.support import gates
from claimline.tasks.support.corpora import gate_alignment, write_corpus
from claimline.tasks.support.leak_gates import no_fact_checker, no_review
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.terms import may_read

_REVIEW = {"id": "string", "text": "string"}


def run(stage: Stage) -> None:
    """In the order of dvc.yaml, so of two corpora that hold one article, the first keeps it."""
    declared = {name: corpus_named(name) for name in stage.sources if may_read(stage, name)}
    present = {name: each for name, each in declared.items() if each.read_claims and each.is_in(stage.source(name))}
    with stage.writing("data/claims/reviews.parquet", _REVIEW, gates.filled("text")) as append:
        parts = (_set_reviews_apart(stage, part, append) for part in _read(stage, present))
        write_corpus(stage, "data/claims", parts, present, *no_fact_checker())
    needs_listing = any(corpus.listed_by_xclaimcheck for corpus in present.values())
    listed = read_xclaimcheck(stage.source("xclaimcheck")) if needs_listing else []
    listing = pd.DataFrame(map(asdict, listed), columns=["article", "split", "topics"])
    stage.write("data/claims/listing.parquet", listing, gates.unique("article"), gates.among("split", SPLITS))


def _read(stage: Stage, corpora: Mapping[str, Corpus]) -> Iterator[ClaimSet]:
    spellings, kept = stage.settings(IngestSettings, "ingest").ratings, stage.settings(DocumentSettings).documents
    for name, corpus in corpora.items():
        assert corpus.read_claims is not None
        yield from corpus.read_claims(stage.source(name), spellings, kept)


def _set_reviews_apart(stage: Stage, part: ClaimSet, append: Callable[[pd.DataFrame], None]) -> ClaimSet:
    gate_alignment(stage, "review articles", [(claim, claim.review) for claim in part.claims])
    append(pd.DataFrame([(c.id, c.review) for c in part.claims if c.review.strip()], columns=list(_REVIEW)))
    shares = []
    for claim in part.claims:
        review = ReviewWording(claim.review, claim.claim)
        shares += [(claim.id, claim.file, claim.row, review.share_of(each.text)) for each in claim.documents]
    stage.gate("the documents", pd.DataFrame(shares, columns=["id", "file", "row", "review_share"]), no_review())
    return part
