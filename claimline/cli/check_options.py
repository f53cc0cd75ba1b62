"""The options of `check`, apart from the command so that `--help` imports nothing heavy."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from claimline.cli.device_option import add_device_option
from claimline.cli.earlier_options import add_earlier_options
from claimline.cli.evidence_options import add_evidence_options

COLUMNS = ("claim", "evidence", "id", "date")


def add_check_options(check: ArgumentParser) -> None:
    what = check.add_mutually_exclusive_group(required=True)
    what.add_argument("claim", metavar="CLAIM", nargs="?", help="the statement to check")
    what.add_argument(
        "--input", metavar="FILE", type=Path, help="a table with claim, and optionally evidence, id, date"
    )
    check.add_argument("--evidence", metavar="TEXT", action="append", default=[], help="a document; may be repeated")
    check.add_argument("--date", metavar="DATE", help="when the claim was made, which settles 'last year'")
    check.add_argument("--output", metavar="FILE", type=Path, help="write the table with the results added")
    check.add_argument("--explain", action="store_true", help="also show how the verdict came about")
    check.add_argument("--model", metavar="VERSION", default="champion", help="a version or alias; default: champion")
    add = check.add_argument_group("reading --input").add_argument
    add(
        "--column", metavar="OURS=YOURS", type=_column, action="append", help="such as claim=Statement; may be repeated"
    )
    add("--encoding", metavar="NAME", help="of a text file, such as cp1252 or utf-16; default: utf-8")
    add("--sheet", metavar="NAME", help="of a workbook; default: the one with a claim column")
    add_device_option(check)
    add_earlier_options(check)
    add_evidence_options(check)


def _column(text: str) -> tuple[str, str]:
    ours, _, yours = (part.strip() for part in text.partition("="))
    if ours.lower() not in COLUMNS or not yours:
        raise ArgumentTypeError(f"write claim=NAME, evidence=NAME, id=NAME or date=NAME, not {text!r}")
    return ours.lower(), yours
