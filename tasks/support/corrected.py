import pandas as pd
from pydantic import TypeAdapter

from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.tasks.support.stage import Stage


def corrected_claims(stage: Stage, model: str) -> pd.DataFrame:
    """Those that teach the editor or the ranker, each with its `wrong` claim and its `correction`."""
    rows = stage.read("data/corrected/claims.parquet")
    rows = rows[rows["teaches"] == model]
    return rows.assign(wrong=list(map(TypeAdapter(WrongClaim).validate_json, rows["wrong"])))
