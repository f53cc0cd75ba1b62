import pandas as pd

from claimline.inference.models.infiller import Infiller
from claimline.inference.models.rewriter import Rewriter
from claimline.methods.detection.corrected import Corrected
from claimline.methods.editing.differences import legible, words
from claimline.methods.editing.lessons import read_lessons
from claimline.methods.editing.settings import EditorSettings
from claimline.methods.editing.training import train_editor
from claimline.methods.reading.words import share_in, stems
from claimline.tasks.support import gates
from claimline.tasks.support.corrected import corrected_claims
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.restorations import restorations
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training
from claimline.text.identity import claim_key

_LEAST_KEPT = 0.5


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(EditorSettings), runtime_for(stage, "train")
    pairs, folder = stage.read("data/roles/pairs.parquet"), stage.folder("models/editor")
    training, (lessons, held_out) = restorations(pairs, "train"), read_lessons(settings.lessons)
    real = corrected_claims(stage, "editor")
    taught = [
        Corrected(claim=wrong.claim, evidence=wrong.excerpt, correction=correction)
        for wrong, correction in zip(real["wrong"], real["correction"], strict=True)
        # A person who writes a new sentence shows nothing of the smallest change.
        if share_in(stems(wrong.claim), correction) >= _LEAST_KEPT
    ]
    losses = train_editor(
        Infiller(pretrained(stage, "editor"), runtime), training, [*lessons, *taught], settings, folder
    )

    results = []
    for split in ("validation", "test"):
        examples = restorations(pairs, split)
        found = Infiller(folder, runtime).fill([masked for masked, _ in examples], beams=1, label="filling")
        for (masked, fillings), candidates in zip(examples, found, strict=True):
            results.append((f"{split}_restored_exactly", "".join(candidates), masked.filled(fillings)))
    asked = [(legible(lesson.evidence), legible(lesson.claim)) for lesson in held_out]
    for lesson, rewrites in zip(held_out, Rewriter(folder, runtime).rewrite(asked, beams=2), strict=True):
        results.append(("validation_corrected_exactly", rewrites[0][0] if rewrites else "", lesson.correction))
    table = pd.DataFrame(results, columns=["measure", "written", "wanted"])
    writes = gates.covers("writes", [True], "the reloaded editor writes something")
    stage.gate("the editor's predictions", table.assign(writes=table["written"] != ""), writes)
    right = table["written"].map(words) == table["wanted"].map(words)
    seen = pairs[pairs["split"] != "test"]
    record_training(
        stage,
        "models/editor",
        settings,
        base_model=stage.value("models.editor"),
        rows=len(training) + len(taught),
        rows_available=int(pairs.loc[pairs["split"] == "train", "available"].max()) + len(real),
        keys=[
            *map(claim_key, [*seen["original"], *seen["paraphrase"], *(each.claim for each in lessons)]),
            *real["key"],
        ],
        metrics=right.groupby(table["measure"]).mean().to_dict(),
        losses=losses,
    )
