"""The claims and documents on which every system is compared."""

from dataclasses import replace

import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS, in_domain
from claimline.evaluation.study.settings import StudySettings
from claimline.records import SPLITS, Case, passages
from claimline.tasks.support import gates
from claimline.tasks.support.checkers import gate_learnable
from claimline.tasks.support.rows import subsample_of, to_learn_from
from claimline.tasks.support.sentences import DOMAIN_SENTENCES, sentence_table, writing_sentences
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.views import views_of, with_own_cases


def run(stage: Stage) -> None:
    settings, views = stage.settings(StudySettings, "study"), views_of(stage)
    views = views[views["train_domain"] != ALL_DOMAINS]
    chosen = [
        subsample_of(to_learn_from(view[in_domain(view, str(domain))], split), getattr(settings, split))["id"]
        for domain, view in views.groupby("train_domain")
        for split in SPLITS
    ]
    views = views[views["id"].isin(pd.concat(chosen))]
    gate_learnable(stage, views)
    stage.write("data/study/sample/claims.parquet", views, gates.unique("train_domain", "id"))
    views = with_own_cases(views, stage.read("data/evidence/by_domain.parquet"))
    with writing_sentences(stage, "data/study/sample/sentences.parquet", DOMAIN_SENTENCES) as write:
        for domain, view in views.groupby("train_domain"):
            cases = {
                claim_id: _first(case, settings.documents)
                for claim_id, case in zip(view["id"], view["case"], strict=True)
            }
            write(sentence_table(cases).assign(train_domain=domain))


def _first(case: Case, documents: int | None) -> Case:
    """By the source's order, which every domain's retriever shares, so that they share most arguments too."""
    return replace(case, sentences=[each for passage in passages(case.sentences)[:documents] for each in passage])
