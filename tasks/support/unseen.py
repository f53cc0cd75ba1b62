import pandas as pd

from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage


def gate_unseen(stage: Stage, model: str, scored: pd.DataFrame, *parts: str) -> None:
    """Goes by what each part recorded when it trained, not by the splits that it was meant to keep to."""
    seen = {part: scored["key"].isin(stage.read(f"models/{part}/trained_on.parquet")["key"]) for part in parts}
    stage.gate(
        f"the {model}'s test claims",
        scored[["id"]].assign(**{f"seen_by_{part}": marks for part, marks in seen.items()}),
        *(gates.among(f"seen_by_{part}", [False], f"the {part} learned from none of them") for part in parts),
    )
