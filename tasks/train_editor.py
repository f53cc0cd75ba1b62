import pandas as pd

from claimline import gates
from claimline.editing.settings import EditorSettings
from claimline.editing.training import Example, masked_example, train_editor
from claimline.inference.infiller import Infiller
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.stage import Stage
from claimline.tasks.training import record_training
from claimline.text.identity import claim_key


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(EditorSettings), runtime_for(stage, "train")
    pairs = stage.read("data/roles/pairs.parquet")
    learned = pairs[pairs["split"] == "train"]
    training, validation = _examples(learned), _examples(pairs[pairs["split"] == "validation"])
    folder = stage.folder("models/editor")
    losses = train_editor(Infiller(pretrained(stage, "editor"), runtime), training, settings, folder)

    fillings = Infiller(folder, runtime).fill([gap for gap, _ in validation], beams=1, label="filling")
    filled = pd.DataFrame({"masked": [text for _, text in validation], "filling": ["".join(own) for own in fillings]})
    fills = gates.covers("filled", [True], "the reloaded editor fills a gap")
    stage.gate("the editor's predictions", filled.assign(filled=filled["filling"] != ""), fills)
    record_training(
        stage,
        "models/editor",
        settings,
        base_model=stage.value("models.editor"),
        rows=len(training),
        rows_available=int(learned["available"].max()),
        keys=map(claim_key, [*pairs["original"], *pairs["paraphrase"]]),
        metrics={"validation_restored_exactly": float((filled["masked"] == filled["filling"]).mean())},
        losses=losses,
    )


def _examples(pairs: pd.DataFrame) -> list[Example]:
    return [example for example in map(masked_example, pairs["original"], pairs["header"]) if example]
