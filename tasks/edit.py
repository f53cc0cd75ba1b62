"""Correct claims as `check` would: only those that the detector finds half-true or false."""

import pandas as pd

from claimline.methods.detection.kinds import load_detector
from claimline.methods.editing.correcting import CORRECTED_VERDICTS
from claimline.methods.editing.guards import objection
from claimline.methods.editing.settings import EditSettings
from claimline.tasks.support import gates
from claimline.tasks.support.corrections import corrector_of, fever_claims, liar_claims
from claimline.tasks.support.models import runtime_for
from claimline.tasks.support.stage import Stage


def run(stage: Stage) -> None:
    settings = stage.settings(EditSettings)
    detector = load_detector(stage.input("models/detector"), runtime_for(stage, "test"))
    fever = (fever_claims(stage, settings.claims, supported=supported) for supported in (False, True))
    claims = pd.concat([liar_claims(stage, settings.claims), *fever], ignore_index=True)
    cases = list(claims.pop("case"))
    verdicts = [detection.verdict for detection in detector.detect(cases)]
    corrections = corrector_of(stage, settings, detector).correct(cases, verdicts)
    edits = claims.assign(detected=verdicts, edited=pd.array(corrections, dtype="str"))
    some = gates.covers("corpus", ["liar_plus"], "LIAR-PLUS has a half-true or false test claim")
    stage.write("data/edits/claims.parquet", edits, some, gates.unique("id"))
    given = edits[edits["edited"].notna()]
    faults = [
        objection(*triple) or "none" for triple in zip(given["edited"], given["claim"], given["evidence"], strict=True)
    ]
    stage.gate(
        "the corrections",
        given.assign(fault=faults),
        gates.among("detected", CORRECTED_VERDICTS, "only a claim judged half-true or false is corrected"),
        gates.among("fault", ["none"], "a correction invents no name or number, and copies neither claim nor evidence"),
    )
