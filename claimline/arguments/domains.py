import pandas as pd

from claimline.arguments.checker import ALL_DOMAINS


def in_domain(claims: pd.DataFrame, domain: str) -> pd.Series:
    return claims["domains"].map(lambda own: domain == ALL_DOMAINS or domain in own).astype(bool)
