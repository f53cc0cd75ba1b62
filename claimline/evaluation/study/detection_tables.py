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
        [
            title,
            f"{figures['claims']:,}",
            shown(figures["macro_f1"]),
            f"{figures['precision']:.3f}",
            f"{figures['recall']:.3f}",
        ]
        for title, figures in zip(DETECTORS.values(), map(systems.get, DETECTORS), strict=True)
    ]
    gains = [[name, shown(gain)] for name, gain in metrics["detector"]["gains"].items()]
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

    rows = [
        [gold, *map(str, by_label.values()), share(by_label[gold], sum(by_label.values()))]
        for gold, by_label in counts.items()
    ]
    precision = [
        share(by_label[label], sum(row[label] for row in counts.values())) for label, by_label in counts.items()
    ]
    header = ["gold", *(f"predicted {label}" for label in counts), "recall"]
    return Table("Transformer, shortened: confusion matrix", header, [*rows, ["precision", *precision, ""]])


def _shortening(figures: Mapping[str, Any]) -> Table:
    rows = [
        [rule, str(scores["sentences"]), *(shown(scores[name]) for name in ("precision", "chance", "recall"))]
        for rule, scores in figures["rules"].items()
    ]
    title = f"Shortening against PolitiHop's chosen sentences, in {figures['claims']:,} rulings"
    return Table(title, ["rule", "sentences kept", "precision", "precision by chance", "recall"], rows)
