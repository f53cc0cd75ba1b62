"""Correct claims as `check` would: only those that are found half-true or false."""

import pandas as pd

from claimline.methods.editing.correcting import CORRECTED_VERDICTS
from claimline.methods.editing.proposals import invents
from claimline.methods.editing.settings import EditSettings
from claimline.tasks.support import gates
from claimline.tasks.support.corrections import COLUMNS, corrections_of, fever_claims, liar_claims, plain_questions
from claimline.tasks.support.questions import questions_of
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.verifier import verifier_of
from claimline.text.spelling import tidied


def run(stage: Stage) -> None:
    settings, verifier = stage.settings(EditSettings), verifier_of(stage)
    fever = (fever_claims(stage, settings.claims, supported=supported) for supported in (False, True))
    plain = pd.concat([liar_claims(stage, settings.claims), *fever])
    test = stage.read("data/splits/claims.parquet").query("correction != '' and split == 'test' and unseen")
    test = pd.concat([test[:0], *(subsample_of(rows, settings.claims) for _, rows in test.groupby("corpus"))])
    claims = pd.concat([plain, test.assign(evidence="", reference=test["correction"])[COLUMNS]], ignore_index=True)
    questions = [*plain_questions(plain), *questions_of(stage, test)]
    findings = verifier.verify(questions, "reading")
    edits = claims.assign(
        evidence=[each.dossier.evidence.text for each in findings],
        detected=[each.verdict for each in findings],
        edited=pd.array(corrections_of(stage, settings, verifier, questions, findings), dtype="str"),
    )
    some = gates.covers("corpus", ["liar_plus"], "LIAR-PLUS has a half-true or false test claim")
    stage.write("data/edits/claims.parquet", edits, some, gates.unique("id"))
    given = edits[edits["edited"].notna()]
    spelt = verifier.reader.in_usual_case
    texts = zip(given["edited"], given["claim"], given["evidence"], strict=True)
    stage.gate(
        "the corrections",
        given.assign(
            invents=[
                invents(spelt(tidied(edited)), spelt(tidied(claim)), evidence) for edited, claim, evidence in texts
            ]
        ),
        gates.among("detected", CORRECTED_VERDICTS, "only a claim judged half-true or false is corrected"),
        gates.among("invents", [False], "a correction invents no name or number"),
    )
