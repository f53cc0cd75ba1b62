"""The options of `check`, apart from the command so that `--help` imports nothing heavy."""

from argparse import ArgumentParser
from pathlib import Path


def add_check_options(check: ArgumentParser) -> None:
    what = check.add_mutually_exclusive_group(required=True)
    what.add_argument("claim", metavar="CLAIM", nargs="?", help="the statement to check")
    what.add_argument("--input", metavar="FILE", type=Path, help="a table with claim, and optionally evidence and id")
    check.add_argument("--evidence", metavar="TEXT", action="append", default=[], help="a document; may be repeated")
    check.add_argument("--output", metavar="FILE", type=Path, help="write the table with the results added")
    check.add_argument("--model", metavar="VERSION", default="champion", help="a version or alias; default: champion")
