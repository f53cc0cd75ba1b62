"""Where `check`, `scan` and `serve` look for earlier fact-checks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.cli.output import warn

if TYPE_CHECKING:
    from claimline.search.earlier.archive import Archive
    from claimline.search.earlier.sources import FactChecks
    from claimline.search.finder import Embedder


def add_earlier_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checked",
        metavar="PATH",
        type=Path,
        action="append",
        default=[],
        help="earlier fact-checks: a table, ClaimReview JSON-LD, or a folder of them; may be repeated",
    )


def fact_checks(options: Namespace) -> "list[FactChecks]":
    """Raises InputError for a wrong path, so that it is refused before a model loads."""
    from claimline.search.earlier.sources import FactCheckFiles
    from claimline.serving.reviews.fact_checks import Reviews
    from claimline.serving.reviews.store import DATABASE

    named = [FactCheckFiles(path) for path in dict.fromkeys(options.checked)]
    for each in named:
        each.stamp()
    return [Reviews(options.workspace / DATABASE), *named]


def open_archive(sources: "list[FactChecks]", encoder: "Embedder") -> "Archive":
    from claimline.search.earlier.archive import Archive

    return Archive(sources, encoder, warn)
