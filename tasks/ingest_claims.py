"""The corpora that have documents, and XClaimCheck's list of their topics and splits. All are optional."""

from collections.abc import Callable, Iterator
from dataclasses import asdict

import pandas as pd

from claimline.corpora.multifc import read_multifc
from claimline.corpora.support.catalogue import DOCUMENT_CORPORA, SOURCES
from claimline.corpora.support.claims import Corpus
from claimline.corpora.support.leaks import ReviewWording
from claimline.corpora.support.settings import DocumentSettings, IngestSettings
from claimline.corpora.watclaimcheck import read_watclaimcheck
from claimline.corpora.xclaimcheck import read_xclaimcheck
from claimline.records import SPLITS
from claimline.tasks.support import gates
from claimline.tasks.support.corpora import gate_alignment, write_corpus
from claimline.tasks.support.leak_gates import no_fact_checker, no_review
from claimline.tasks.support.stage import Stage

_REVIEW = {"id": "string", "text": "string"}


def run(stage: Stage) -> None:
    present = [name for name in DOCUMENT_CORPORA if SOURCES[name].is_in(stage.source(name))]
    with stage.writing("data/claims/reviews.parquet", _REVIEW, gates.filled("text")) as append:
        parts = (_set_reviews_apart(stage, part, append) for part in _read(stage, present))
        write_corpus(stage, "data/claims", parts, *no_fact_checker())

    listed = read_xclaimcheck(stage.source("xclaimcheck")) if present else []
    listing = pd.DataFrame(map(asdict, listed), columns=["article", "split", "topics"])
    stage.write("data/claims/listing.parquet", listing, gates.unique("article"), gates.among("split", SPLITS))


def _read(stage: Stage, present: list[str]) -> Iterator[Corpus]:
    spellings, kept = stage.settings(IngestSettings, "ingest").ratings, stage.settings(DocumentSettings).documents
    if "watclaimcheck" in present:
        yield from read_watclaimcheck(stage.source("watclaimcheck"), spellings, kept)
    if "multifc" in present:
        yield read_multifc(stage.source("multifc"), spellings, kept)


def _set_reviews_apart(stage: Stage, part: Corpus, append: Callable[[pd.DataFrame], None]) -> Corpus:
    gate_alignment(stage, "review articles", [(claim, claim.review) for claim in part.claims])
    append(pd.DataFrame([(c.id, c.review) for c in part.claims if c.review.strip()], columns=list(_REVIEW)))
    shares = []
    for claim in part.claims:
        review = ReviewWording(claim.review, claim.claim)
        shares += [(claim.id, claim.file, claim.row, review.share_of(each.text)) for each in claim.documents]
    stage.gate("the documents", pd.DataFrame(shares, columns=["id", "file", "row", "review_share"]), no_review())
    return part
