import pandas as pd

from claimline import gates
from claimline.editing.roles import tag_roles
from claimline.editing.settings import RoleSettings
from claimline.tasks.rows import subsample_of
from claimline.tasks.stage import Stage


def run(stage: Stage) -> None:
    size = stage.settings(RoleSettings).pairs
    pairs = stage.read("data/paraphrases/pairs.parquet")
    pairs = pairs[pairs["split"] != "test"].assign(available=pairs.groupby("split")["id"].transform("size"))
    sizes = {"train": size, "validation": size and max(1, size // 10)}
    chosen = pd.concat([subsample_of(rows, sizes[split]) for (_, split), rows in pairs.groupby(["file", "split"])])
    chosen["header"] = chosen["paraphrase"].map(tag_roles)
    chosen["has_frame"] = chosen["header"].str.contains("[V: ", regex=False)
    stage.write(
        "data/roles/pairs.parquet",
        chosen,
        gates.unique("id"),
        gates.filled("header"),
        gates.covers("has_frame", [True], "the tagger finds a verb in some paraphrase, as it does in English"),
    )
