import sys
from argparse import Namespace
from collections import Counter

from claimline.checking.requests import Request, row_request, single_request
from claimline.checking.results import Result
from claimline.checking.tables import write_table
from claimline.cli.output import print_json, printable
from claimline.editing.differences import marked
from claimline.errors import InputError
from claimline.progress import progress_bar
from claimline.ratings import UNVERIFIED
from claimline.registry.connection import Registry
from claimline.registry.versions import load_chain
from claimline.text.tables import Record, has_column, read_table, require_writable


def main(options: Namespace) -> None:
    requests, records = _read(options)
    chain = load_chain(Registry.open(options.registry, options.workspace), options.model)
    from claimline.checking.chain import results

    kept, verdicts = [], Counter[str]()
    with progress_bar(f"checking ({len(requests):,})", len(requests), show=options.input is not None) as bar:
        for result in results(chain, requests):
            verdicts[result["verdict"] or "with an error"] += 1
            if options.output:
                kept.append(result)
            if options.json or not options.output:
                bar.clear()
                (print_json if options.json else _print_result)(result)
            bar.update()
    if options.output:
        write_table(options.output, records, kept)
    if options.input:
        written = f" Wrote {options.output}." if options.output else ""
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
        print(f"Checked {len(requests):,}: {counts}.{written}", file=sys.stderr)


def _read(options: Namespace) -> tuple[list[Request], list[Record]]:
    if options.input is None:
        if options.output:
            raise InputError("--output goes with --input. For one claim, use --json and redirect it.")
        return [single_request(options.claim, options.evidence)], []
    if options.evidence:
        raise InputError("--evidence goes with one claim. With --input, give the file a column named evidence.")
    rows = read_table(options.input)
    if options.output:
        require_writable(options.output, options.input)
    if not has_column(rows, "evidence"):
        print(f"Warning: {options.input} has no column named evidence, so every claim is unverified.", file=sys.stderr)
    numbered = enumerate(rows, 1)
    requests = [row_request(record, number, f"{options.input}, row {row}") for number, (row, record) in numbered]
    return requests, [record for _, record in rows]


def _print_result(result: Result) -> None:
    lines = [("Claim", result["claim"] or "")]
    if result["error"]:
        lines.append(("Error", result["error"]))
    elif result["verdict"] == UNVERIFIED:
        lines.append(("Verdict", "unverified, needs review: no evidence was given that bears on the claim"))
    else:
        chances = ", ".join(f"{name} {value:.2f}" for name, value in (result["probabilities"] or {}).items())
        lines.append(("Verdict", f"{result['verdict']}{', needs review' * result['needs_review']} ({chances})"))
        if sides := ", ".join(f"{each['source']} says {each['verdict']}" for each in result["disagreement"]):
            lines.append(("Disagree", sides))
        lines.append(("Rating", f"{result['rating']} (a second opinion, far less sure)"))
        lines += [("Evidence", f"[{each['source']}, {each['stance']}] {each['text']}") for each in result["evidence"]]
        for each in result["arguments"]:
            lines.append(
                ("Argument", f"[{each['source']}, {'aligned' if each['aligned'] else 'not aligned'}] {each['text']}")
            )
        if result["verdict"] != "true":
            lines.append(("Correction", result["correction"] or "none that the evidence supports"))
        if result["correction"]:
            lines.append(("Change", marked(result["claim"] or "", result["correction"])))
    lines.append(("Model", result["model"]))
    print(*(f"{name:<11}{printable(text)}" for name, text in lines), "", sep="\n", flush=True)
