"""The claims that editors are scored on, and Claimline's corrections of them."""

from collections.abc import Sequence

import pandas as pd

from claimline.corpora.fever_symmetric import read_corrections
from claimline.methods.editing.correcting import CORRECTED_VERDICTS, Corrector, offered
from claimline.methods.editing.settings import EditSettings
from claimline.methods.explaining.accounts import accounts_of
from claimline.methods.reading.findings import Finding
from claimline.methods.reading.readings import Question
from claimline.methods.reading.verifier import Verifier
from claimline.records import Document
from claimline.tasks.support.parser import parser_of
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage

COLUMNS = ["id", "corpus", "claim", "evidence", "reference"]


def liar_claims(stage: Stage, size: int | None, *, every_split: bool = False) -> pd.DataFrame:
    """Those rated half-true or false, each with its justification as `evidence`."""
    claims = stage.read("data/topics/claims.parquet").query("corpus == 'liar_plus'")
    texts = stage.read("data/liar/documents.parquet").set_index("id")["text"]
    wrong = claims["verdict"].isin(CORRECTED_VERDICTS) & ((claims["split"] == "test") | every_split)
    claims = subsample_of(claims[wrong], size)
    return claims.assign(evidence=claims["id"].map(texts).fillna(""), reference=None)[COLUMNS]


def fever_claims(stage: Stage, size: int | None, *, supported: bool = False) -> pd.DataFrame:
    """The refuted claims with their references, or the supported ones, which need no correction."""
    corpus = "fever_supported" if supported else "fever_symmetric"
    rows = [
        (f"{corpus}-{pair.id}", corpus, pair.reference if supported else pair.wrong, pair.evidence, pair.reference)
        for pair in read_corrections(stage.source("fever_symmetric"))
    ]
    return subsample_of(pd.DataFrame(rows, columns=COLUMNS), size)


def plain_questions(claims: pd.DataFrame) -> list[Question]:
    documents = ([Document("document", text)] * bool(text) for text in claims["evidence"])
    return list(map(Question, claims["claim"], documents))


def corrections_of(
    stage: Stage, settings: EditSettings, verifier: Verifier, questions: Sequence[Question], findings: Sequence[Finding]
) -> list[str | None]:
    """As `check` gives them."""
    parser = parser_of(stage) if settings.masker == "paper" else None
    corrector = Corrector(stage.input("models/editor"), stage.input("models/ranker"), verifier, parser, settings)
    return list(map(offered, corrector.correct(questions, accounts_of(findings, verifier.detector, verifier.reader))))
