"""The tables and gates that every corpus of claims gets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from claimline.corpora.support.alignment import MIN_ALIGNMENT, alignment
from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus
from claimline.labels import ALLOWED_BY, RATING_OF, VERDICT_OF
from claimline.records import SPLITS, Document
from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage

DOCUMENT_TABLES = tuple(f"data/{folder}/documents.parquet" for folder in ("liar", "claims", "new"))
DOCUMENTS_AT_ONCE = 1000
"""Few, because a document may be a whole article."""

_COLUMNS = ["id", "corpus", "claim", "source_rating", "split", "file", "row", "url", "subjects", "date"]
_COLUMNS += ["correction", "shown", "deciding", "evidence_found"]
_DOCUMENT = {"id": "string", "document": "int64", "source": "string", "text": "string"}

_MIN_EVIDENCE_FOUND = 0.8

FOUND = (
    f"the source holds the evidence of at least {_MIN_EVIDENCE_FOUND:.0%} of its claims. If it does not, it was "
    "copied or unpacked only in part"
)
ALIGNED = (
    "evidence is attached to its own claim. If it is shifted from these rows on, a row was lost, added or sorted "
    "in one column only"
)


def write_corpus(
    stage: Stage,
    folder: str,
    parts: Iterable[ClaimSet],
    corpora: Mapping[str, Corpus],
    *document_gates: gates.Expectation,
) -> None:
    """Only one part's documents are held at a time."""
    rows, dropped = [], []
    with stage.writing(f"{folder}/documents.parquet", _DOCUMENT, gates.filled("text"), *document_gates) as append:
        for part in parts:
            rows += [[getattr(claim, name) for name in _COLUMNS] for claim in part.claims]
            dropped += part.dropped
            documents = [
                (claim.id, at, each.source, each.text)
                for claim in part.claims
                for at, each in enumerate(claim.documents)
            ]
            append(pd.DataFrame(documents, columns=list(_DOCUMENT)))
            gate_alignment(
                stage,
                "documents",
                [
                    (claim, " ".join(document.text for document in claim.documents))
                    for claim in part.claims
                    if not corpora[claim.corpus].shares_evidence
                ],
            )
    claims = pd.DataFrame(rows, columns=_COLUMNS)
    for (name, file), file_rows in claims.groupby(["corpus", "file"], sort=False):
        stage.gate(
            f"the claims of {name}/{file}", file_rows, gates.mostly_true("evidence_found", _MIN_EVIDENCE_FOUND, FOUND)
        )
    # With the claims, so that no later stage depends on the corpora's code.
    declared = [corpora[name] for name in claims["corpus"]]
    claims = claims.assign(
        corpus_title=pd.array([corpus.title for corpus in declared], "str"),
        trains_judge=np.array(["judge" in corpus.trains for corpus in declared], bool),
        trains_detector=np.array(["detector" in corpus.trains for corpus in declared], bool),
        trains_checker=np.array(["checker" in corpus.trains for corpus in declared], bool),
        needs_listing=np.array([corpus.listed_by_xclaimcheck for corpus in declared], bool),
    )
    # Null for a label that is none of the six ratings.
    ratings = claims["source_rating"]
    stage.write(
        f"{folder}/claims.parquet",
        claims.drop(columns="evidence_found").assign(
            rating=ratings.map(RATING_OF).astype("str"), verdict=ratings.map(VERDICT_OF).astype("str")
        ),
        gates.unique("id"),
        gates.filled("claim"),
        gates.among("source_rating", ALLOWED_BY),
        gates.among("split", SPLITS),
    )
    stage.write_dropped(folder, dropped)


def documents_of(stage: Stage, ids: Iterable[str]) -> dict[str, list[Document]]:
    wanted, documents = set(ids), defaultdict(list)
    for path in DOCUMENT_TABLES:
        for part in stage.read_parts(path, DOCUMENTS_AT_ONCE):
            for claim_id, source, text in zip(*(part[name].tolist() for name in ("id", "source", "text")), strict=True):
                if claim_id in wanted:
                    documents[claim_id].append(Document(source, text))
    return dict(documents)


def gate_alignment(stage: Stage, name: str, attached: list[tuple[SourceClaim, str]]) -> None:
    rows = [(claim.id, claim.corpus, claim.file, claim.row, claim.claim, text) for claim, text in attached if text]
    table = pd.DataFrame(rows, columns=["id", "corpus", "file", "row", "claim", "text"])
    for (corpus, file), file_rows in table.groupby(["corpus", "file"], sort=False):
        scored = file_rows.assign(alignment=alignment(list(file_rows["claim"]), list(file_rows["text"])).round(2))
        stage.gate(f"the {name} of {corpus}/{file}", scored, gates.between("alignment", MIN_ALIGNMENT, 1, ALIGNED))
