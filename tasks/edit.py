"""Correct LIAR-PLUS's half-true and false test claims, as `check` would."""

import pandas as pd

from claimline import gates
from claimline.detection.detector import Detector
from claimline.editing.correcting import CORRECTED_VERDICTS, Corrector
from claimline.editing.settings import EditSettings
from claimline.inference.encoder import Encoder
from claimline.inference.infiller import Infiller
from claimline.inference.nli import Nli
from claimline.tasks.models import nli_folder, pretrained, runtime_for
from claimline.tasks.rows import read_cases, subsample_of
from claimline.tasks.stage import Stage


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(EditSettings), runtime_for(stage, "test")
    claims = read_cases(stage, "data/shortened/sentences.parquet", "detector")
    wrong = (claims["corpus"] == "liar_plus") & (claims["split"] == "test") & claims["verdict"].isin(CORRECTED_VERDICTS)
    claims = subsample_of(claims[wrong], settings.claims)
    cases = list(claims["case"])
    detector, editor = (
        Detector(stage.input("models/detector"), runtime),
        Infiller(stage.input("models/editor"), runtime),
    )
    nli, encoder = Nli(nli_folder(stage), runtime), Encoder(pretrained(stage, "encoder"), runtime)
    verdicts = [detection.verdict for detection in detector.detect(cases)]
    corrections = Corrector(editor, detector, nli, encoder, settings).correct(cases, verdicts)
    edits = claims[["id", "claim"]].assign(detected=verdicts, edited=pd.array(corrections, dtype="str"))
    some = gates.rows_at_least(1, "LIAR-PLUS has a half-true or false test claim")
    stage.write("data/edits/claims.parquet", edits, some, gates.unique("id"))
    stage.gate(
        "the corrections",
        edits.assign(changed=edits["edited"] != edits["claim"])[edits["edited"].notna()],
        gates.among("detected", CORRECTED_VERDICTS, "only a claim judged half-true or false is corrected"),
        gates.among("changed", [True], "a correction differs from its claim"),
    )
