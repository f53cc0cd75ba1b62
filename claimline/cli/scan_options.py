"""The options of `scan`."""

from argparse import ArgumentParser
from pathlib import Path

from claimline.cli.device_option import add_device_option
from claimline.cli.earlier_options import add_earlier_options
from claimline.cli.evidence_options import add_evidence_options


def add_scan_options(scan: ArgumentParser) -> None:
    add = scan.add_argument
    add("file", metavar="FILE", type=Path, help="a speech, an article or a transcript")
    add("--list", action="store_true", help="only list the claims")
    add("--output", metavar="FILE", type=Path, help="write a marked page (.html), or a table of the results")
    add("--speaker", metavar="NAME", help="who speaks, where the file does not say")
    add("--date", metavar="DATE", help="when it was said, which settles 'last year'")
    add("--evidence", metavar="TEXT", action="append", default=[], help="a document; may be repeated")
    add("--model", metavar="VERSION", default="champion", help="a version or alias; default: champion")
    add_device_option(scan)
    add_earlier_options(scan)
    add_evidence_options(scan)
