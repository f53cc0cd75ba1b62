import pandas as pd

from claimline.arguments.checker import statements
from claimline.arguments.settings import Reads
from claimline.tasks.rows import read_cases
from claimline.tasks.stage import Stage


def read_statements(stage: Stage, reads: Reads) -> pd.DataFrame:
    """The checker's claims, each with the `statements` that it reads."""
    claims = read_cases(stage, "data/evidence/sentences.parquet", "checker")
    rounds = stage.read("data/arguments/rounds.parquet")
    argued = rounds[rounds["final"] & ~rounds["dropped"]].groupby("id")["text"].agg(list).to_dict()
    said = [
        statements(case, argued.get(claim_id, []) if reads == "arguments" else None)
        for claim_id, case in zip(claims["id"], claims["case"], strict=True)
    ]
    return claims.assign(statements=pd.Series(said, index=claims.index, dtype=object))
