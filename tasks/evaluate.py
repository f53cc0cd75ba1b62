import json

import pandas as pd

from claimline.corpora.support.completeness import liar_shortfalls
from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.evaluation.caveats import caveats
from claimline.evaluation.controls import CLAIM_ONLY, OURS
from claimline.evaluation.edits import editor_figures
from claimline.evaluation.figures import (
    argument_figures,
    checker_figures,
    detector_figures,
    tagger_figures,
    topic_figures,
)
from claimline.evaluation.predictions import checker_predictions
from claimline.evaluation.settings import EvaluationSettings
from claimline.evaluation.trust import probe_figures, trust_figures
from claimline.evaluation.verdicts import evidence_figures
from claimline.labels import RATINGS, VERDICTS
from claimline.methods.reading.lessons import INVENTED
from claimline.tasks.support import gates
from claimline.tasks.support.checkers import checker_folder, checker_kind
from claimline.tasks.support.rounds import with_briefs
from claimline.tasks.support.rows import to_learn_from
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.unseen import gate_unseen
from claimline.tasks.support.views import read_views

_FORMAT = 1
_PARTS = ("retriever", "checker", "detector", "judge", "editor", "ranker")


def run(stage: Stage) -> None:
    settings = stage.settings(EvaluationSettings)
    rounds = stage.read("data/arguments/rounds.parquet")
    rated = with_briefs(read_views(stage), rounds)
    detected = stage.read("data/topics/claims.parquet").query("for_detector")
    rated_test, judged = rated[rated["split"] == "test"], stage.read("data/verdicts/keys.parquet")
    edits = stage.read("data/judged/edits.parquet")
    gate_unseen(stage, "checker", rated_test, "retriever", "checker")
    gate_unseen(stage, "judge", judged, "retriever", "detector", "judge")
    claims = stage.read("data/splits/claims.parquet", ["id", "key"])
    gate_unseen(
        stage, "editor", claims[claims["id"].isin(edits["id"])], *(part for part in _PARTS if part != "checker")
    )

    kind, tables = checker_kind(stage, "test"), []
    for domain, view in rated.groupby("train_domain", sort=False):
        ours, claim_only = (
            kind.load(stage.input(checker_folder(str(domain), system))) for system in (OURS, CLAIM_ONLY)
        )
        tables.append(
            checker_predictions(ours, claim_only, to_learn_from(view, "train"), view[view["split"] == "test"])
        )
    ratings = pd.concat(tables, ignore_index=True)
    once = gates.unique("id", "system", "train_domain", "test_domain")
    stage.write("reports/predictions/checker.parquet", ratings, once, gates.among("predicted", RATINGS))
    given = stage.read("data/verdicts/claims.parquet")
    verdicts, on_evidence = given[given["gold"].notna()], given[given["gold"].isna()]
    once = gates.unique("id", "system")
    stage.write("reports/predictions/detector.parquet", verdicts, once, gates.among("predicted", VERDICTS))
    table = on_evidence[["id", "system", "corpus", "source_rating", "verdict", "needs_review"]]
    stage.write("reports/predictions/evidence.parquet", table, once)
    served, probes = verdicts[verdicts["system"] == OURS], stage.read("data/probes/verdicts.parquet")
    stage.write("reports/predictions/probes.parquet", probes, gates.unique("id", "probe", "expected"))
    stage.write("reports/predictions/editor.parquet", edits, gates.unique("id", "system"), gates.filled("claim"))

    training = {part: json.loads(stage.input(f"models/{part}/training.json").read_bytes()) for part in _PARTS}
    corpora, profile = sorted(set(rated["corpus"])), stage.value("profile")
    taught = stage.read("models/judge/left_out.parquet")["corpus"]
    metrics = {
        "format": _FORMAT,
        "profile": profile,
        "resamples": settings.resamples,
        "corpus_titles": dict(pd.concat([detected, rated, judged]).groupby("corpus")["corpus_title"].first()),
        "checker_corpora": corpora,
        "detector_corpora": sorted({*detected.loc[detected["split"] != "test", "corpus"], *taught} - set(INVENTED)),
        "evidence": evidence_figures(on_evidence, settings),
        "detector": {
            corpus: figures | trust_figures(served[served["corpus"] == corpus], settings)
            for corpus, figures in detector_figures(verdicts, settings).items()
        },
        "probes": probe_figures(probes, settings),
        "checker": checker_figures(ratings, settings),
        "arguments": {
            "arguer": stage.value("argue.arguer"),
            **argument_figures(rounds[rounds["train_domain"] == ALL_DOMAINS], settings),
        },
        "topics": topic_figures(
            stage.read("data/topics/claims.parquet"), stage.read("data/topics/classifier.parquet"), settings
        ),
        "tagger": tagger_figures(stage.read("models/tagger/scores.parquet"), settings),
        "editor": editor_figures(edits, settings),
        "training": {part: {"rows": record["rows"], **record["metrics"]} for part, record in training.items()},
    }
    pairs = set(stage.read("data/roles/pairs.parquet")["file"])
    metrics["caveats"] = [
        *liar_shortfalls(detected.loc[detected["corpus_title"] == "LIAR-PLUS", "split"], profile),
        *caveats(metrics, pairs, training),
    ]
    stage.write_json("reports/metrics.json", metrics)
