"""The paper's editor, which learns from paraphrases alone, with roles in its header and without."""

import pandas as pd

from claimline import gates
from claimline.editing.settings import EditorSettings
from claimline.editing.training import train_editor
from claimline.inference.infiller import Infiller
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.restorations import restorations
from claimline.tasks.stage import Stage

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
