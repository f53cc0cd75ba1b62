"""The options of `serve` and `export`."""

from argparse import ArgumentParser
from pathlib import Path

from claimline.cli.device_option import add_device_option
from claimline.cli.earlier_options import add_earlier_options
from claimline.cli.evidence_options import add_evidence_options
from claimline.serving.access import TOKEN_VARIABLE


def add_serve_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", metavar="ADDRESS", default="127.0.0.1", help=f"default: 127.0.0.1; others need {TOKEN_VARIABLE}")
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
