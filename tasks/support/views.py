"""The checker's claims as each training domain sees them: a row for each domain and claim, with `train_domain`."""

import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS, domains_in, in_view
from claimline.tasks.support.rows import with_cases
from claimline.tasks.support.stage import Stage


def views_of(stage: Stage) -> pd.DataFrame:
    claims = stage.read("data/topics/claims.parquet")
    claims = claims[claims["for_checker"]]
    domains = (ALL_DOMAINS, *domains_in(claims))
    return pd.concat(
        [claims[in_view(claims, domain)].assign(train_domain=domain) for domain in domains], ignore_index=True
    )


def read_views(stage: Stage) -> pd.DataFrame:
    """With the `case` that the domain's own retriever found."""
    served = stage.read("data/evidence/sentences.parquet").assign(train_domain=ALL_DOMAINS)
    return with_own_cases(views_of(stage), pd.concat([served, stage.read("data/evidence/by_domain.parquet")]))


def with_own_cases(views: pd.DataFrame, sentences: pd.DataFrame) -> pd.DataFrame:
    groups = views.groupby("train_domain", sort=False)
    return pd.concat([with_cases(rows, sentences[sentences["train_domain"] == domain]) for domain, rows in groups])
