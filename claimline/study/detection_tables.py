"""The study's figures as the tables of "Beware of deception"."""

from collections.abc import Mapping
from typing import Any

from claimline.evaluation.headlines import shown
from claimline.evaluation.table import Table

DETECTORS = {
    "svm-whole": "SVM, whole justification",
    "logistic-whole": "Logistic regression, whole",
    "transformer-whole": "Transformer, whole",
    "svm-shortened": "SVM, shortened",
    "logistic-shortened": "Logistic regression, shortened",
    "transformer-shortened": "Transformer, shortened",
    "transformer-context": "Transformer, shortened by the context rule",
    "transformer-published": "Transformer, whole, on the files as published",
    "shuffled-claims": "Transformer, whole, claims shuffled",
    "majority": "Majority class",
    "tfidf-claim-only": "TF-IDF, claim only",
    "tfidf-evidence-only": "TF-IDF, justification only",
    "tfidf": "TF-IDF, both",
}


def detection_tables_of(metrics: Mapping[str, Any]) -> list[Table]:
    systems = metrics["detector"]["systems"]
    rows = [
        [title, f"{own['claims']:,}", shown(own["macro_f1"]), f"{own['precision']:.3f}", f"{own['recall']:.3f}"]
        for title, own in zip(DETECTORS.values(), map(systems.get, DETECTORS), strict=True)
    ]
    gains = [[name, shown(own)] for name, own in metrics["detector"]["gains"].items()]
    tables = [
        Table(
            "Half-truth detection on LIAR-PLUS's test split", ["", "claims", "macro-F1", "precision", "recall"], rows
        ),
        Table("Paired gains of the transformer", ["of", "macro-F1"], gains),
        _confusion(systems["transformer-shortened"]["confusion"]),
    ]
    return [*tables, _shortening(metrics["shortening"])] if metrics["shortening"] else tables


def _confusion(counts: Mapping[str, Mapping[str, int]]) -> Table:
    def share(part: int, whole: int) -> str:
        return f"{part / whole:.3f}" if whole else "n/a"

    rows = [[gold, *map(str, own.values()), share(own[gold], sum(own.values()))] for gold, own in counts.items()]
    precision = [share(own[label], sum(row[label] for row in counts.values())) for label, own in counts.items()]
    header = ["gold", *(f"predicted {label}" for label in counts), "recall"]
    return Table("Transformer, shortened: confusion matrix", header, [*rows, ["precision", *precision, ""]])


def _shortening(figures: Mapping[str, Any]) -> Table:
    rows = [
        [rule, str(own["sentences"]), *(shown(own[name]) for name in ("precision", "chance", "recall"))]
        for rule, own in figures["rules"].items()
    ]
    title = f"Shortening against PolitiHop's chosen sentences, in {figures['claims']:,} rulings"
    return Table(title, ["rule", "sentences kept", "precision", "precision by chance", "recall"], rows)
