from dataclasses import replace

import numpy as np

from claimline.inference.models.nli import Nli
from claimline.labels import ALL_VERDICTS
from claimline.methods.detection.kinds import load_detector
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import shorten
from claimline.methods.reading.judge import Grounds, Judge
from claimline.methods.reading.judge_training import Labelled, train_judge
from claimline.methods.reading.lessons import INVENTED
from claimline.methods.reading.marker import Marker
from claimline.methods.reading.second_reader import fit_trust, second_readings
from claimline.methods.reading.settings import VerdictSettings
from claimline.records import Case, Sentence
from claimline.tasks.support import gates
from claimline.tasks.support.models import nli_folder, runtime_for
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training
from claimline.tasks.support.verifier import second_reader_of


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(VerdictSettings), runtime_for(stage, "test")
    rows = stage.read("data/readings/claims.parquet")
    cases = [
        Case(row["claim"], [Sentence(**each) for each in row["sentences"]], True) for row in rows.to_dict("records")
    ]
    cases = shorten(cases, Nli(nli_folder(stage), runtime), stage.settings(ShorteningSettings, "shorten"))
    detections = load_detector(stage.input("models/detector"), runtime).detect(cases)
    grounds = list(map(Grounds, rows["measures"], rows["state"], detections, rows["evidence"]))
    labelled = Labelled(
        grounds, list(rows["source_rating"]), list(rows["corpus"]), list(rows["key"]), list(rows["stands_for"])
    )
    judge, left_out = train_judge(labelled, settings)

    if llm := second_reader_of(stage):
        doubtful = [not judge.is_sure(chances, each) for chances, each in zip(left_out, grounds, strict=True)]
        # These rows were drawn by their ids, so a second draw by ids would take nearly all from the largest corpus.
        unsure = subsample_of(rows[doubtful].assign(id=lambda each: "again " + each["id"]), settings.second_readings)
        stage.gate("the unsure claims", unsure, gates.rows_at_least(1, "the second reader has a claim to be tried on"))
        again = second_readings(llm, list(zip(unsure["evidence"], unsure["claim"], strict=True)), "reading again")
        judge = replace(judge, trust=fit_trust(left_out[unsure.index], again, labelled.allowed[unsure.index]))

    folder = stage.folder("models/judge")
    judge.save(folder)
    Marker.load(stage.input("models/marker")).save(folder)
    right = labelled.allowed[np.arange(len(rows)), left_out.argmax(axis=1)]
    stage.write(
        "models/judge/left_out.parquet",
        rows[["id", "corpus", "source_rating"]].assign(
            verdict=[ALL_VERDICTS[at] for at in left_out.argmax(axis=1)],
            right=right,
            total=Judge.load(folder).weigh(grounds).sum(axis=1),
        ),
        gates.between("total", 0.999, 1.001, "the reloaded judge gives probabilities that sum to 1"),
    )
    by_corpus = rows.assign(right=right).groupby("corpus")["right"].mean()
    record_training(
        stage,
        "models/judge",
        settings,
        base_model=stage.value("models.reader"),
        rows=len(rows),
        rows_available=len(rows),
        keys=rows.loc[~rows["corpus"].isin(INVENTED), "key"],
        metrics={f"left_out_accuracy_{corpus}": float(share) for corpus, share in by_corpus.items()}
        | ({"second_reader_weight": judge.trust[0]} if judge.trust else {}),
    )
