"""Algorithm 1 under each judge, on the same documents, and what a third model makes of the arguments."""

import re

import pandas as pd

from claimline.errors import InputError
from claimline.evaluation.study.settings import JudgeStudySettings
from claimline.inference.models.files import model_digest
from claimline.inference.models.nli import Nli
from claimline.methods.rating.arguing import refine
from claimline.methods.rating.argument import to_argue
from claimline.methods.rating.judges import infer_support, llm_judge, nli_judge
from claimline.methods.rating.prompts import assertion_in
from claimline.methods.rating.settings import ArgumentSettings
from claimline.records import Stance
from claimline.system.digests import subsample
from claimline.tasks.support import gates
from claimline.tasks.support.llms import llm_of
from claimline.tasks.support.models import nli_folder, pretrained, runtime_for
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.study import read_sample

_COLUMNS = ["id", "claim", "document", "evidence", "judge", "refined", "round", "text", "feedback", "aligned"]


def run(stage: Stage) -> None:
    runtime, settings = runtime_for(stage, "test"), stage.settings(ArgumentSettings, "argue")
    nli, independent = Nli(nli_folder(stage), runtime), Nli(pretrained(stage, "judge"), runtime)
    if model_digest(nli.folder) == model_digest(independent.folder):
        raise InputError("models.judge is models.nli, which guides the refinement. Name another in params.yaml.")
    llm, sample, rows = llm_of(stage, "llm", runtime), read_sample(stage).query("split == 'test'"), []
    for name, judge in {"nli": nli_judge(nli, settings.aligned_from), "llm": llm_judge(llm)}.items():
        found = {
            f"{claim_id} {argument.nearest.document}": (claim_id, argument)
            for claim_id, case in zip(sample["id"], sample["case"], strict=True)
            for argument in to_argue(case, settings.model_copy(update={"documents": None}))
        }
        chosen = [found[key] for key in subsample(found, stage.settings(JudgeStudySettings).arguments)]
        refine([argument for _, argument in chosen], llm, judge, settings)
        for refined in (False, True):
            for claim_id, each in chosen:
                shown = each.rounds[number := (len(each.rounds) - 1) * refined]
                place = (claim_id, each.claim, each.nearest.document, each.evidence)
                rows.append(
                    (*place, name, refined, number, shown.text, shown.feedback, shown.aligned and not shown.dropped)
                )
    table = pd.DataFrame(rows, columns=_COLUMNS)
    pairs = list(zip(table["text"], table["evidence"], strict=True))
    found_support = zip(infer_support(independent, pairs), table["text"], strict=True)
    table["supported"] = [each.stance is Stance.SUPPORTS and bool(text) for each, text in found_support]
    table["copied"] = [_words(assertion_in(text)) in _words(evidence) for text, evidence in pairs]
    stage.write("data/study/judges/arguments.parquet", table, gates.unique("id", "document", "judge", "refined"))


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
