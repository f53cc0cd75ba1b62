"""The tables and gates that every corpus of claims gets."""

import pandas as pd

from claimline import gates
from claimline.ratings import RATING_OF, SOURCE_RATINGS, VERDICT_OF
from claimline.records import SPLITS
from claimline.sources.alignment import MIN_ALIGNMENT, alignment
from claimline.sources.corpus import Corpus, SourceClaim
from claimline.tasks.stage import Stage

_COLUMNS = ["id", "corpus", "claim", "source_rating", "split", "file", "row", "url", "subjects"]

_MIN_EVIDENCE_FOUND = 0.8

FOUND = (
    f"the source holds the evidence of at least {_MIN_EVIDENCE_FOUND:.0%} of its claims. If it does not, it was "
    "copied or unpacked only in part"
)
ALIGNED = (
    "evidence is attached to its own claim. If it is shifted from these rows on, a row was lost, added or sorted "
    "in one column only"
)


def write_corpus(stage: Stage, folder: str, corpus: Corpus, *document_gates: gates.Expectation) -> None:
    claims = pd.DataFrame([[getattr(claim, name) for name in _COLUMNS] for claim in corpus.claims], columns=_COLUMNS)
    claims = claims.assign(
        rating=claims["source_rating"].map(RATING_OF), verdict=claims["source_rating"].map(VERDICT_OF)
    )
    stage.write(
        f"{folder}/claims.parquet",
        claims,
        gates.unique("id"),
        gates.filled("claim"),
        gates.among("source_rating", SOURCE_RATINGS),
        gates.among("split", SPLITS),
    )
    found = claims.assign(evidence_found=[claim.evidence_found for claim in corpus.claims])
    for (name, file), own in found.groupby(["corpus", "file"], sort=False):
        stage.gate(f"the claims of {name}/{file}", own, gates.mostly_true("evidence_found", _MIN_EVIDENCE_FOUND, FOUND))
    rows = [
        (claim.id, at, each.source, each.text) for claim in corpus.claims for at, each in enumerate(claim.documents)
    ]
    documents = pd.DataFrame(rows, columns=["id", "document", "source", "text"])
    stage.write(f"{folder}/documents.parquet", documents, gates.filled("text"), *document_gates)
    gate_alignment(stage, "documents", [(claim, " ".join(d.text for d in claim.documents)) for claim in corpus.claims])
    stage.write_dropped(folder, corpus.dropped)


def gate_alignment(stage: Stage, name: str, attached: list[tuple[SourceClaim, str]]) -> None:
    rows = [(claim.id, claim.corpus, claim.file, claim.row, claim.claim, text) for claim, text in attached if text]
    table = pd.DataFrame(rows, columns=["id", "corpus", "file", "row", "claim", "text"])
    for (corpus, file), own in table.groupby(["corpus", "file"], sort=False):
        scored = own.assign(alignment=alignment(list(own["claim"]), list(own["text"])).round(2))
        stage.gate(f"the {name} of {corpus}/{file}", scored, gates.between("alignment", MIN_ALIGNMENT, 1, ALIGNED))
