"""The tables under reports/predictions, from which every figure is computed."""

from collections.abc import Mapping, Sequence

import pandas as pd

from claimline.arguments.checker import ALL_DOMAINS, Checker, Statement, features
from claimline.arguments.domains import in_domain
from claimline.detection.detector import Detector
from claimline.evaluation.controls import OURS, SHUFFLED, control_predictions, with_shuffled_claims
from claimline.inference.encoder import Encoder
from claimline.records import Case, joined


def detector_predictions(detector: Detector, training: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    tables = []
    for _, rows in test.groupby("corpus"):
        base = _base(rows, "verdict").assign(corpus=rows["corpus"])
        for system, cases in {OURS: list(rows["case"]), SHUFFLED: with_shuffled_claims(rows)}.items():
            found = detector.detect(cases)
            probabilities = _columns([each.probabilities for each in found])
            tables.append(base.assign(system=system, predicted=[each.likeliest for each in found], **probabilities))
    base = _base(test, "verdict").assign(corpus=test["corpus"])
    for system, predicted in control_predictions(training, test, "verdict").items():
        tables.append(base.assign(system=system, predicted=predicted))
    return _ordered(tables, "id", "system", "corpus", "gold", "predicted")


def checker_predictions(checker: Checker, encoder: Encoder, training: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """A domain's head is scored once for each domain of a claim; the served head once a claim."""
    said: list[list[Statement]] = list(test["statements"])
    claims = {OURS: list(test["claim"]), SHUFFLED: [case.claim for case in with_shuffled_claims(test)]}
    inputs = {system: features(encoder, own, said) for system, own in claims.items()}
    tables = []
    for domain, head in checker.heads.items():
        inside = in_domain(test, domain)
        base = _base(test, "rating").assign(train_domain=domain, in_train_domain=inside)
        base["test_domain"] = ALL_DOMAINS if domain == ALL_DOMAINS else test["domains"]
        for system, rows in inputs.items():
            rated = head.rate(rows)
            probabilities = _columns([each.probabilities for each in rated])
            tables.append(base.assign(system=system, predicted=[each.rating for each in rated], **probabilities))
        for system, predicted in control_predictions(training[in_domain(training, domain)], test, "rating").items():
            tables.append(base.assign(system=system, predicted=predicted))
    ordered = _ordered(tables, "id", "system", "train_domain", "test_domain", "gold", "predicted")
    return ordered.explode("test_domain", ignore_index=True)


def editor_predictions(detector: Detector, edited: pd.DataFrame) -> pd.DataFrame:
    """`edited` is null where no correction was offered. The probabilities are the detector's, for the edited claim."""
    base = edited[["id", "claim", "source_rating"]].assign(evidence=[joined(case.sentences) for case in edited["case"]])
    tables = []
    for system, texts in {
        OURS: edited["edited"],
        "unedited": base["claim"],
        "copied-evidence": base["evidence"],
    }.items():
        given = texts.notna()
        cases = [
            Case(text, case.sentences, True) for text, case in zip(texts[given], edited["case"][given], strict=True)
        ]
        found = detector.detect(cases)
        judged = {"judged": [each.likeliest for each in found], **_columns([each.probabilities for each in found])}
        tables.append(base.assign(system=system, edited=texts).join(pd.DataFrame(judged, index=base.index[given])))
    return _ordered(tables, "id", "system", "claim", "evidence", "edited")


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
