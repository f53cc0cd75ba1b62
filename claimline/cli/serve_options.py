"""The options of `serve`, `export` and `token`."""

from argparse import ArgumentParser
from pathlib import Path

from claimline.cli.device_option import add_device_option
from claimline.cli.earlier_options import add_earlier_options
from claimline.cli.evidence_options import add_evidence_options


def add_serve_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", metavar="ADDRESS", default="127.0.0.1", help="default: 127.0.0.1; any other needs tokens")
    add("--port", metavar="N", type=int, default=8400, help="default: 8400; 0 takes a free one")
    add_device_option(parser)
    add_earlier_options(parser)
    add_evidence_options(parser)


def add_export_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", metavar="FILE", type=Path, help="a .jsonld or .json file; default: standard output")
    add("--sheet", metavar="N", type=int, help="only the sheet of this number on the review page")
    add("--reviewed", action="store_true", help="only what a person reviewed")
    add("--author", metavar="NAME", help="the organisation that publishes the reviews")


def add_token_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=["add", "revoke", "list"], help="add prints a new token, in place of any that NAME had")
    add("name", metavar="NAME", nargs="?", help="the reviewer, as their changes are signed")
