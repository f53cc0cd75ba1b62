"""The claims that editors are scored on, and the scores' raw material."""

import pandas as pd

from claimline.corpora.fever_symmetric import read_corrections
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.methods.detection.detector import Detector
from claimline.methods.editing.correcting import CORRECTED_VERDICTS, Corrector
from claimline.methods.editing.settings import EditSettings
from claimline.tasks.support.models import nli_folder, pretrained, runtime_for
from claimline.tasks.support.parser import parser_of
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage

_COLUMNS = ["id", "corpus", "claim", "evidence", "reference"]


def liar_claims(stage: Stage, size: int | None, *, every_split: bool = False) -> pd.DataFrame:
    """Those rated half-true or false, each with its justification as `evidence`."""
    claims = stage.read("data/topics/claims.parquet").query("corpus == 'liar_plus'")
    texts = stage.read("data/liar/documents.parquet").set_index("id")["text"]
    wrong = claims["verdict"].isin(CORRECTED_VERDICTS) & ((claims["split"] == "test") | every_split)
    claims = subsample_of(claims[wrong], size)
    return claims.assign(evidence=claims["id"].map(texts).fillna(""), reference=None)[_COLUMNS]


def fever_claims(stage: Stage, size: int | None, *, supported: bool = False) -> pd.DataFrame:
    """The refuted claims with their references, or the supported ones, which need no correction."""
    corpus = "fever_supported" if supported else "fever_symmetric"
    rows = [
        (f"{corpus}-{pair.id}", corpus, pair.reference if supported else pair.wrong, pair.evidence, pair.reference)
        for pair in read_corrections(stage.source("fever_symmetric"))
    ]
    return subsample_of(pd.DataFrame(rows, columns=_COLUMNS), size)


def corrector_of(stage: Stage, settings: EditSettings, detector: Detector) -> Corrector:
    runtime = runtime_for(stage, "test")
    nli, encoder = Nli(nli_folder(stage), runtime), Encoder(pretrained(stage, "encoder"), runtime)
    parser = parser_of(stage) if settings.masker == "paper" else None
    return Corrector(stage.input("models/editor"), detector, nli, encoder, parser, settings)
