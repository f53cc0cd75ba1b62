"""The paper's editor, which learns from paraphrases alone, with roles in its header and without."""

import pandas as pd

from claimline.inference.models.infiller import Infiller
from claimline.methods.editing.settings import EditorSettings
from claimline.methods.editing.training import train_editor
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.restorations import restorations
from claimline.tasks.support.stage import Stage

_TRIED = 8


def run(stage: Stage) -> None:
    settings, pairs = stage.settings(EditorSettings, "train_editor"), stage.read("data/roles/pairs.parquet")
    base = Infiller(pretrained(stage, "editor"), runtime_for(stage, "train"))
    for name, header in {"paper": "header", "paper-without-roles": "paraphrase"}.items():
        folder = stage.folder(f"models/study/editors/{name}")
        train_editor(base, restorations(pairs, "train", header), [], settings, folder, f"{name} editor")
        masked = [text for text, _ in restorations(pairs, "validation", header)[:_TRIED]]
        filled = pd.DataFrame({"fills": map(bool, Infiller(folder, base.runtime).fill(masked, beams=1))})
        stage.gate(
            "the editors' predictions", filled, gates.among("fills", [True], "the reloaded editor fills each gap")
        )
