"""Learn which of a claim's candidate corrections is nearest to the one that a person made."""

from itertools import compress

import numpy as np

from claimline.evaluation.sari import sari
from claimline.inference.models.rewriter import Rewriter
from claimline.methods.editing.proposals import Source, proposals, rewrites
from claimline.methods.editing.ranker import Ranker, train_ranker
from claimline.methods.editing.traits import traits_of
from claimline.settings import Settings
from claimline.tasks.support import gates
from claimline.tasks.support.corrected import corrected_claims
from claimline.tasks.support.models import runtime_for
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training

_FOLDS = 4


def run(stage: Stage) -> None:
    rows, editor = corrected_claims(stage, "ranker"), Rewriter(stage.input("models/editor"), runtime_for(stage, "test"))
    stage.gate("the ranker's claims", rows[["id"]], gates.rows_at_least(2, "one claim can be left out of training"))
    claims = list(rows["wrong"])
    written = [{Source.EDITOR: texts} for texts in rewrites(claims, editor, stage.value("edit.beams"))]
    found = proposals(claims, written, editor)
    traits = list(map(traits_of, claims, found))
    merits = [
        [sari(wrong.claim, each.text, correction) / 100 for each in of_claim]
        for wrong, of_claim, correction in zip(claims, found, rows["correction"], strict=True)
    ]
    train_ranker(traits, merits).save(folder := stage.folder("models/ranker"))

    folds, saved = np.arange(len(rows)) % _FOLDS, Ranker.load(folder)
    without = {
        fold: train_ranker(list(compress(traits, folds != fold)), list(compress(merits, folds != fold)))
        for fold in set(folds)
    }
    best = [int(np.argmax(without[fold].scores(each))) for fold, each in zip(folds, traits, strict=True)]
    table = rows[["id", "corpus", "correction"]].assign(
        first=[of_claim[at].text for of_claim, at in zip(found, best, strict=True)],
        sari=[100 * of_claim[at] for of_claim, at in zip(merits, best, strict=True)],
        scored=[bool(np.isfinite(saved.scores(each)).all()) for each in traits],
    )
    stage.write(
        "models/ranker/left_out.parquet", table, gates.among("scored", [True], "the reloaded ranker gives scores")
    )
    by_corpus = table.groupby("corpus")["sari"].mean()
    record_training(
        stage,
        "models/ranker",
        Settings(),
        base_model=stage.value("models.editor"),
        rows=len(rows),
        rows_available=len(rows),
        keys=rows["key"],
        metrics={f"left_out_sari_{corpus}": float(mean) for corpus, mean in by_corpus.items()},
    )
