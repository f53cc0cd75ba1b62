"""The study's figures as the tables of MAGIC's slides, and then of the half-truth paper."""

from collections.abc import Mapping
from typing import Any

from claimline.evaluation.edit_tables import edit_tables
from claimline.evaluation.headlines import shown
from claimline.evaluation.study.detection_tables import detection_tables_of
from claimline.evaluation.table import Table

SYSTEMS = {
    "majority": "Majority class",
    "tfidf": "TF-IDF",
    "claim-only": "Encoder on the claim alone",
    "encoder-on-evidence": "Encoder on the evidence",
    "zero-shot": "Zero-shot LLM",
    "seq2seq": "MAGIC, seq2seq checker",
    "seq2seq-unrefined": "MAGIC, seq2seq checker, unrefined",
    "encoder": "MAGIC, encoder checker",
    "encoder-unrefined": "MAGIC, encoder checker, unrefined",
    "encoder-weighed": "MAGIC, encoder checker, learned weights",
    "pooled-llm": "Pooled checker, LLM arguments",
    "pooled-extractive": "Pooled checker, extractive arguments",
    "claimline": "Registered method, on all its claims and documents",
}
LARGER_SYSTEMS = {
    "larger-zero-shot": "Zero-shot larger LLM",
    "larger-encoder": "Larger LLM, encoder checker",
    "larger-seq2seq": "Larger LLM, seq2seq checker",
}
_TITLES = SYSTEMS | LARGER_SYSTEMS


def tables_of(metrics: Mapping[str, Any]) -> list[Table]:
    checker = metrics["checker"]
    tables = [_overall(f"Macro-F1 on {checker['all_cells']['claims']:,} test claims", checker, list(SYSTEMS))]
    if "larger-zero-shot" in checker["matrix"]:
        tables.append(_overall("With a larger LLM", checker, ["encoder", *LARGER_SYSTEMS]))
    gains = [[name, shown(gain)] for name, gain in metrics["gains"].items()]
    tables.append(Table("Paired gains, out of domain", ["of", "macro-F1"], gains))
    tables += [_by_rating(checker), _matrix(checker, "encoder"), _matrix(checker, "claimline")]
    arguers = [[_TITLES[name], shown(score)] for name, score in metrics["arguers"]["macro_f1"].items()]
    tables.append(
        Table(f"The arguers on {metrics['arguers']['claims']:,} validation claims", ["", "macro-F1"], arguers)
    )
    tables.append(_alignment(metrics["alignment"]))
    if metrics["retrieval"]:
        tables.append(_recall(metrics["retrieval"]))
    return [*tables, *detection_tables_of(metrics), *edit_tables(metrics["editor"])]


def _overall(title: str, checker: Mapping[str, Any], systems: list[str]) -> Table:
    rows = []
    for name in systems:
        mean = checker["all_cells"]["systems"][name]
        parts = (
            checker[part]["systems"].get(name, {}) for part in ("in_domain", "out_of_domain", "strictly_out_of_domain")
        )
        spread = f"{mean['macro_f1']['value']:.3f} ± {mean['deviation']:.3f}"
        rows.append([_TITLES[name], spread, *(shown(part.get("macro_f1")) for part in parts)])
    return Table(title, ["", "mean ± deviation", "in domain", "out of domain", "strictly out"], rows)


def _by_rating(checker: Mapping[str, Any]) -> Table:
    def cell(figures: Mapping[str, Any]) -> str:
        return " / ".join(
            f"{figures[part]['value']:.0%}" if figures[part] else "n/a" for part in ("in_domain", "out_of_domain")
        )

    wanted = ("encoder-on-evidence", "encoder", "seq2seq", "larger-seq2seq", "claimline")
    found = checker["by_rating"]
    rows = [[_TITLES[name], *map(cell, found[name].values())] for name in wanted if name in found]
    header = [f"{rating} ({figures['claims']:,})" for rating, figures in found["claimline"].items()]
    return Table("Claims rated right, by PolitiFact's rating: in domain / out of domain", ["", *header], rows)


def _matrix(checker: Mapping[str, Any], system: str) -> Table:
    matrix = checker["matrix"][system]
    rows = [
        [f"{number}. {train}", *(f"{row[test]['macro_f1']['value']:.3f}" for test in matrix)]
        for number, (train, row) in enumerate(matrix.items(), 1)
    ]
    sizes = next(iter(matrix.values()))
    header = [f"{number} ({sizes[test]['claims']:,})" for number, test in enumerate(matrix, 1)]
    return Table(f"{_TITLES[system]}: macro-F1 by training domain and test domain", ["trained on", *header], rows)


def _alignment(figures: list[Mapping[str, Any]]) -> Table:
    shares = ("aligned", "supported_of_aligned", "supported_of_all", "copied_of_aligned")
    rows = [
        [
            f"{judged['judge'].upper()} judge, {'refined' if judged['refined'] else 'unrefined'}",
            f"{judged['refinements']:.1f}",
            *(shown(judged[share]) for share in shares),
        ]
        for judged in figures
    ]
    title = f"Alignment of {figures[0]['arguments']:,} arguments, and their support by an independent NLI model"
    return Table(
        title, ["", "mean rewrites", *(share.replace("_of", ", of").replace("_", " ") for share in shares)], rows
    )


def _recall(figures: Mapping[str, Any]) -> Table:
    systems = figures["systems"]
    rows = [
        [
            name,
            *(shown(cut["recall"]) for cut in cuts.values()),
            "" if name == "bm25" else shown(cuts["5"]["over_bm25"]),
        ]
        for name, cuts in systems.items()
    ]
    header = ["", *(f"in the first {cut}" for cut in systems["bm25"]), "gain over bm25, first 5"]
    return Table(f"Recall of PolitiHop's chosen sentences, in {figures['claims']:,} rulings", header, rows)
