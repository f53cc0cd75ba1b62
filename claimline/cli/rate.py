from argparse import Namespace

from claimline.cli.output import command_line, print_json, print_table
from claimline.evaluation.blind_rating.exporting import KEYS, export_sheet
from claimline.evaluation.blind_rating.questions import QUESTIONS
from claimline.evaluation.blind_rating.scoring import score_sheets
from claimline.evaluation.headlines import shown


def main(options: Namespace) -> None:
    (_export if options.step == "export" else _score)(options)


def _export(options: Namespace) -> None:
    key = export_sheet(options.workspace, options.sheet, options.of, options.claims, options.system)
    guides = {column: question.guide for column, question in QUESTIONS[options.of].items()}
    if options.json:
        print_json({"sheet": str(options.sheet), "items": len(key.items), "columns": guides})
        return
    print(f"Wrote {len(key.items):,} rows to {options.sheet}. Give each rater a copy, to fill in:")
    print(*(f"  {column}: {guide}" for column, guide in guides.items()), sep="\n")
    print(f"Its key is in {options.workspace / KEYS}. Keep that from the raters.")
    print(f"Next: {command_line(options.workspace, 'rate', 'score', 'FIRST.csv', 'SECOND.csv')}")


def _score(options: Namespace) -> None:
    report = score_sheets(options.workspace, options.sheets)
    if options.json:
        print_json(report)
        return
    for question, scores in report.items():
        rows = [[system, f"{each['items']:,}", shown(each["mean"])] for system, each in scores["systems"].items()]
        print_table([question, "items", "mean (95% interval)"], rows)
        for pair in scores["agreement"]:
            kappa = "undefined" if pair["kappa"] is None else f"{pair['kappa']:.3f}"
            print(f"Cohen's kappa of {' and '.join(pair['raters'])}: {kappa}, on {pair['items']:,} items.")
        if not scores["agreement"]:
            print("Cohen's kappa needs the ratings of a second rater.")
        print(f"Left blank: {scores['blank']:,}.\n")
