import pandas as pd

from claimline.methods.editing.masking import cut_out, training_masks
from claimline.methods.editing.settings import RoleSettings
from claimline.tasks.support import gates
from claimline.tasks.support.parser import parser_of
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage
from claimline.text.parses import parse_texts, with_roles


def run(stage: Stage) -> None:
    size, parser = stage.settings(RoleSettings).pairs, parser_of(stage)
    pairs = stage.read("data/paraphrases/pairs.parquet")
    pairs["available"] = pairs.groupby("split")["id"].transform("size")
    chosen = pd.concat(
        subsample_of(rows, size if split == "train" else size and max(1, size // 10))
        for (_, split), rows in pairs.groupby(["file", "split"])
    )
    paraphrases, originals = (parse_texts(parser, list(chosen[name]), "parsing") for name in ("paraphrase", "original"))
    pieces = list(map(cut_out, chosen["original"], map(training_masks, originals)))
    table = chosen.assign(
        header=list(map(with_roles, chosen["paraphrase"], paraphrases)),
        has_frame=[bool(parse.frames) for parse in paraphrases],
        kept=[list(kept) for kept, _ in pieces],
        fillings=[fillings for _, fillings in pieces],
    )
    stage.write(
        "data/roles/pairs.parquet",
        table,
        gates.unique("id"),
        gates.filled("header"),
        gates.covers("has_frame", [True], "the tagger finds a verb in some paraphrase, as it does in English"),
    )
