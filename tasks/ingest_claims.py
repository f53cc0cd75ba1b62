"""The corpora that have documents, and XClaimCheck's list of their topics and splits. All are optional."""

from dataclasses import asdict

import pandas as pd

from claimline import gates
from claimline.records import SPLITS
from claimline.sources.catalogue import DOCUMENT_CORPORA, SOURCES
from claimline.sources.corpus import Corpus
from claimline.sources.leaks import FACT_CHECKER_URL, QUOTED_RATING
from claimline.sources.multifc import read_multifc
from claimline.sources.settings import DocumentSettings, IngestSettings
from claimline.sources.watclaimcheck import read_watclaimcheck
from claimline.sources.xclaimcheck import read_xclaimcheck
from claimline.tasks.corpora import gate_alignment, write_corpus
from claimline.tasks.stage import Stage

_READERS = {"watclaimcheck": read_watclaimcheck, "multifc": read_multifc}


def run(stage: Stage) -> None:
    spellings, kept = stage.settings(IngestSettings, "ingest").ratings, stage.settings(DocumentSettings).documents
    present = [name for name in DOCUMENT_CORPORA if SOURCES[name].is_in(stage.source(name))]
    parts = [_READERS[name](stage.source(name), spellings) for name in present]
    corpus = Corpus([c for part in parts for c in part.claims], [d for part in parts for d in part.dropped])
    for claim in corpus.claims:
        for document in claim.documents[kept:]:
            corpus.drop(claim.id, "beyond ingest_claims.documents", part=document.source)
        del claim.documents[kept:]
    write_corpus(
        stage,
        "data/claims",
        corpus,
        gates.never_matches("source", FACT_CHECKER_URL, "no document is a fact-checker's own page"),
        gates.never_matches("text", QUOTED_RATING, "no document quotes a fact-checker or a rating"),
    )

    gate_alignment(stage, "review articles", [(claim, claim.review) for claim in corpus.claims])
    reviews = pd.DataFrame([(c.id, c.review) for c in corpus.claims if c.review.strip()], columns=["id", "text"])
    stage.write("data/claims/reviews.parquet", reviews, gates.unique("id"), gates.filled("text"))

    listed = read_xclaimcheck(stage.source("xclaimcheck")) if present else []
    listing = pd.DataFrame(map(asdict, listed), columns=["article", "split", "topics"])
    stage.write("data/claims/listing.parquet", listing, gates.unique("article"), gates.among("split", SPLITS))
