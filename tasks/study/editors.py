"""Table 4 of the half-truth paper, and more: every editor on the same claims."""

from collections.abc import Iterator, Sequence

import pandas as pd

from claimline.corpora.other_editors import read_other_editors
from claimline.evaluation.controls import OURS
from claimline.evaluation.edits import control_edits
from claimline.evaluation.study.editors import Continuer, MaskFiller, instructed_edits
from claimline.evaluation.study.settings import EditorStudySettings
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.infiller import Infiller
from claimline.inference.models.nli import Nli
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import shorten
from claimline.methods.editing.paper import masked_claims, paper_choice, without_roles
from claimline.methods.editing.settings import EditSettings
from claimline.records import Case, joined
from claimline.tasks.support import gates
from claimline.tasks.support.corrections import corrections_of, fever_claims, liar_claims, plain_questions
from claimline.tasks.support.judging import judge
from claimline.tasks.support.llms import llm_of
from claimline.tasks.support.models import nli_folder, pretrained, runtime_for
from claimline.tasks.support.new_evidence import cases_of
from claimline.tasks.support.parser import parser_of
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.verifier import verifier_of
from claimline.text.spelling import tidied

_PAPER_BEAMS = 5
_OWN = (OURS, "claimline-with-paper-masker", "paper", "paper-without-roles", "roberta", "gpt", "instructed-llm")


def run(stage: Stage) -> None:
    settings = stage.settings(EditorStudySettings)
    parts = [liar_claims(stage, settings.claims), fever_claims(stage, settings.claims)]
    if settings.whole_corpus:
        parts.append(liar_claims(stage, settings.claims, every_split=True).assign(corpus="liar_plus_whole"))
    claims = pd.concat(parts, ignore_index=True)
    found = cases_of(stage, "test", list(claims["claim"]), [[text] for text in claims["evidence"]])
    claims["evidence"], cases = [joined(case.sentences) for case in found], pd.Series(found)
    cases = cases[[bool(case.sentences) for case in cases]]
    texts = dict(zip(claims["id"], claims["claim"], strict=True))
    others = read_other_editors(stage.source("other_editors"), texts, [*_OWN, *control_edits(claims)["system"]])
    edits = _edits(stage, list(cases), list(claims.loc[cases.index, "evidence"]))
    systems = {name: pd.Series(list(texts), cases.index, "str") for name, texts in edits}
    systems |= {name: claims["id"].map(texts).astype("str") for name, texts in others.items()}
    tables = [claims.assign(system=name, edited=edited) for name, edited in systems.items()]
    table = judge(stage, pd.concat([*tables, control_edits(claims)], ignore_index=True))
    stage.write("data/study/editors/edits.parquet", table, gates.unique("id", "corpus", "system"))


def _edits(stage: Stage, cases: list[Case], evidence: list[str]) -> Iterator[tuple[str, Sequence[str | None]]]:
    """Only Claimline waits for a verdict. The others edit every claim, as in the paper."""
    runtime, registered = runtime_for(stage, "test"), stage.settings(EditSettings, "edit")
    verifier = verifier_of(stage)
    questions = plain_questions(pd.DataFrame({"claim": [case.claim for case in cases], "evidence": evidence}))
    findings, detector = verifier.verify(questions, "reading"), verifier.detector
    yield OURS, corrections_of(stage, registered, verifier, questions, findings)
    if registered.masker != "paper":
        other = registered.model_copy(update={"masker": "paper"})
        yield "claimline-with-paper-masker", corrections_of(stage, other, verifier, questions, findings)

    nli, encoder = Nli(nli_folder(stage), runtime), Encoder(pretrained(stage, "encoder"), runtime)
    counters, parser = shorten(cases, nli, ShorteningSettings(rule="paper")), parser_of(stage)
    tagged = masked_claims(counters, parser, nli, encoder)
    plain = without_roles(counters, tagged)
    for name, masked in {"paper": tagged, "paper-without-roles": plain}.items():
        editor = Infiller(stage.input(f"models/study/editors/{name}"), runtime)
        yield name, paper_choice(counters, editor.fill(masked, beams=_PAPER_BEAMS, label="filling"), detector)
    yield "roberta", MaskFiller(pretrained(stage, "study_roberta"), runtime).edit(plain)
    pairs = [(tidied(text), tidied(case.claim)) for text, case in zip(evidence, cases, strict=True)]
    yield "gpt", Continuer(pretrained(stage, "study_gpt"), runtime).edit(pairs)
    yield "instructed-llm", instructed_edits(pairs, llm_of(stage, "llm", runtime))
