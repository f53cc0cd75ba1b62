"""The tables under reports/predictions, from which every figure is computed."""

from collections.abc import Mapping, Sequence

import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS, in_domain
from claimline.evaluation.controls import CLAIM_ONLY, OURS, SHUFFLED, control_predictions, with_shuffled_claims
from claimline.methods.rating.checkers.briefs import Brief, Checker, Rated


def rating_rows(claims: pd.DataFrame, system: str, found: Sequence[Rated] | Sequence[str]) -> pd.DataFrame:
    """`claims` are of one `train_domain`. Its model is scored once for each domain of a claim; the served one once."""
    domain = claims["train_domain"].iloc[0]
    rows = _base(claims, "rating").assign(
        system=system,
        train_domain=domain,
        test_domain=ALL_DOMAINS if domain == ALL_DOMAINS else claims["domains"],
        in_train_domain=in_domain(claims, domain),
        predicted=[each if isinstance(each, str) else each.rating for each in found],
        **_columns([each.probabilities for each in found if isinstance(each, Rated)]),
    )
    ordered = _ordered([rows], "id", "system", "train_domain", "test_domain", "gold", "predicted")
    return ordered.explode("test_domain", ignore_index=True)


def checker_predictions(ours: Checker, claim_only: Checker, training: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Of the checker of one training domain, and of its controls."""
    briefs = list(test["brief"])
    swapped = [
        Brief(case.claim, brief.statements) for case, brief in zip(with_shuffled_claims(test), briefs, strict=True)
    ]
    found: dict[str, Sequence[Rated] | Sequence[str]] = {
        OURS: ours.rate(briefs),
        CLAIM_ONLY: claim_only.rate([Brief(brief.claim) for brief in briefs]),
        SHUFFLED: ours.rate(swapped),
        **control_predictions(training, test, "rating"),
    }
    return pd.concat([rating_rows(test, system, predicted) for system, predicted in found.items()], ignore_index=True)


def _base(claims: pd.DataFrame, target: str) -> pd.DataFrame:
    return claims[["id", "source_rating"]].assign(
        gold=claims[target], unverified=[not case.bears for case in claims["case"]]
    )


def _columns(probabilities: Sequence[Mapping[str, float]]) -> dict[str, list[float]]:
    labels = probabilities[0] if probabilities else ()
    return {f"probability_{label.replace('-', '_')}": [row[label] for row in probabilities] for label in labels}


def _ordered(tables: list[pd.DataFrame], *first: str) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True)
    return table[list(dict.fromkeys([*first, *table.columns]))]
