"""Learn which sentences are worth checking."""

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from claimline.corpora.checkthat24 import CORPUS, read_checkthat24
from claimline.evaluation.bootstrap import Bootstrap, figure
from claimline.evaluation.settings import EvaluationSettings
from claimline.inference.models.encoder import Encoder
from claimline.methods.spotting.settings import SpotterSettings
from claimline.methods.spotting.spotter import Spotter, threshold
from claimline.records import SPLITS
from claimline.system.digests import subsample
from claimline.system.fingerprints import PACKAGE
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.terms import may_read
from claimline.tasks.support.training import record_training
from claimline.text.identity import claim_key

_SAMPLE = PACKAGE / "resources/workspace/sample/checkthat24"


def run(stage: Stage) -> None:
    settings, source = stage.settings(SpotterSettings), stage.source("checkthat24")
    stand_in = not (may_read(stage, "checkthat24") and CORPUS.is_in(source))
    rows = pd.DataFrame(read_checkthat24(_SAMPLE if stand_in else source))
    rows = rows.assign(key=rows["text"].map(claim_key), id=rows["file"] + ":" + rows["row"].astype(str))
    # A speaker repeats sentences, and none that is scored may have been learned.
    scored = rows["split"] != "train"
    rows = rows[scored | ~rows["key"].isin(rows.loc[scored, "key"])]
    train, validation, test = (rows[rows["split"] == split] for split in SPLITS)
    available, train = len(train), train[train["id"].isin(subsample(train["id"], settings.sentences))]
    for split, part in zip(SPLITS, (train, validation, test), strict=True):
        both = gates.covers("worthy", [True, False], "some sentences are worth checking, and some are not")
        stage.gate(f"the spotter's {split} sentences", part, gates.filled("text"), both)

    encoder = Encoder(pretrained(stage, "encoder"), runtime_for(stage, "test"))
    learning, tuning, testing = (
        (list(part["text"]), encoder.embed(list(part["text"]), "embedding sentences"), list(part["worthy"]))
        for part in (train, validation, test)
    )
    Spotter.fit(*learning).tuned_on(*tuning).save(folder := stage.folder("models/spotter"))
    scores = Spotter.load(folder).scores(*testing[:2])

    words = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=10, solver="liblinear"))
    words.fit(train["text"], train["worthy"])
    cut = threshold(words.decision_function(validation["text"]), tuning[2])
    table = test[["id", "text", "worthy"]].assign(
        score=scores, spotter=scores > 0, tf_idf=words.decision_function(test["text"]) > cut, every_sentence=True
    )
    stage.write(
        "models/spotter/left_out.parquet",
        table,
        gates.between("score", -100, 100, "the reloaded spotter gives scores"),
    )
    record_training(
        stage,
        "models/spotter",
        settings,
        base_model=stage.value("models.encoder"),
        rows=len(train),
        rows_available=available,
        keys=[*train["key"], *validation["key"]],
        metrics={"stand_in": float(stand_in), "test_rows": len(table)}
        | _f1_scores(table, stage.settings(EvaluationSettings, "evaluate")),
    )


def _f1_scores(table: pd.DataFrame, settings: EvaluationSettings) -> dict[str, float]:
    bootstrap, worthy = Bootstrap(table["id"], settings), table["worthy"].astype(int)
    found: dict[str, float] = {}
    for system in ("spotter", "tf_idf", "every_sentence"):
        f1 = figure(bootstrap.ratio(table, 2 * worthy * table[system], worthy + table[system]))
        assert f1
        found |= {f"{system}_f1": f1["value"], f"{system}_f1_low": f1["low"], f"{system}_f1_high": f1["high"]}
    return found
