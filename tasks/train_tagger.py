"""Train the built-in tagger, or take AllenNLP's archives. Either is scored on the treebank."""

import shutil
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from claimline.inference.models.word_states import WordStates
from claimline.methods.editing.parsing.allennlp import ARCHIVES
from claimline.methods.editing.parsing.archives import fetch_archives
from claimline.methods.editing.parsing.backends import open_parser
from claimline.methods.editing.parsing.scoring import MEASURES, agreement
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.parsing.training import train_tagger
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training
from claimline.text.identity import claim_key
from claimline.text.parses import Parse


def run(stage: Stage) -> None:
    settings, folder = stage.settings(TaggerSettings), stage.folder("models/tagger")
    encoder = WordStates(pretrained(stage, "encoder"), runtime_for(stage, "test"))
    sentences = stage.read("data/treebank/sentences.parquet")
    sentences["parse"] = sentences["parse"].map(TypeAdapter(Parse).validate_json)
    training, held_out = sentences.query("split == 'train'"), sentences.query("split != 'train'")
    if settings.backend == "builtin":
        base, losses = stage.value("models.encoder"), train_tagger(encoder, list(training["parse"]), settings, folder)
    else:
        base, losses, training = "AllenNLP archives", [], training[:0]
        for name, archive in zip(ARCHIVES, fetch_archives(settings, Path()), strict=True):
            shutil.copyfile(archive, folder / name)

    found = open_parser(folder, settings, encoder).parse([gold.words for gold in held_out["parse"]], "parsing")
    counts = pd.DataFrame(map(agreement, held_out["parse"], found), index=held_out.index)
    scores = held_out[["id", "split", "stand_in"]].join(counts).assign(backend=settings.backend)
    stage.gate(
        "the tagger's predictions",
        scores.assign(some_right=scores["tags_shared"] > 0),
        gates.covers("some_right", [True], "the reloaded tagger gets some part of speech right"),
    )
    stage.write("models/tagger/scores.parquet", scores, gates.unique("id"))
    sums = counts[held_out["split"] == "validation"].sum()
    record_training(
        stage,
        "models/tagger",
        settings,
        base_model=base,
        rows=len(training),
        rows_available=len(training),
        keys=map(claim_key, training["text"]),
        metrics={f"validation_{name}_f1": sums[f"{name}_shared"] / max(1, sums[f"{name}_all"]) for name in MEASURES},
        losses=losses,
    )
