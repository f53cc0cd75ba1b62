"""Correct claims as `check` would: only those that are found half-true or false."""

import pandas as pd

from claimline.methods.editing.correcting import CORRECTED_VERDICTS
from claimline.methods.editing.guards import objection
from claimline.methods.editing.settings import EditSettings
from claimline.methods.reading.readings import Question
from claimline.records import Document, joined
from claimline.tasks.support import gates
from claimline.tasks.support.corrections import corrector_of, fever_claims, liar_claims
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.verifier import verifier_of


def run(stage: Stage) -> None:
    settings = stage.settings(EditSettings)
    fever = (fever_claims(stage, settings.claims, supported=supported) for supported in (False, True))
    claims, verifier = pd.concat([liar_claims(stage, settings.claims), *fever], ignore_index=True), verifier_of(stage)
    documents = ([Document("document", text)] * bool(text) for text in claims["evidence"])
    findings = verifier.verify(list(map(Question, claims["claim"], documents)), "reading")
    cases, verdicts = [each.case for each in findings], [each.verdict for each in findings]
    corrections = corrector_of(stage, settings, verifier.detector).correct(cases, verdicts)
    read = [joined(case.sentences) for case in cases]
    edits = claims.assign(evidence=read, detected=verdicts, edited=pd.array(corrections, dtype="str"))
    some = gates.covers("corpus", ["liar_plus"], "LIAR-PLUS has a half-true or false test claim")
    stage.write("data/edits/claims.parquet", edits, some, gates.unique("id"))
    given = edits[edits["edited"].notna()]
    faults = [
        objection(edited, cases[row].claim, read[row]) or "none"
        for row, edited in zip(given.index, given["edited"], strict=True)
    ]
    stage.gate(
        "the corrections",
        given.assign(fault=faults),
        gates.among("detected", CORRECTED_VERDICTS, "only a claim judged half-true or false is corrected"),
        gates.among("fault", ["none"], "a correction invents no name or number, and copies neither claim nor evidence"),
    )
