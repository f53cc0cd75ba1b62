"""Where `check` and `serve` look for evidence."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.cli.output import printable
from claimline.errors import InputError
from claimline.search.live.settings import DEFAULT_URLS, LiveSettings
from claimline.system.extras import require_extra

if TYPE_CHECKING:
    from claimline.documents.content import Content
    from claimline.search.finder import Embedder, Finder

_LIVE_OPTIONS = ("search", "search_url", "allow_site", "deny_site", "allow_private")


def add_evidence_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("finding evidence").add_argument
    add(
        "--evidence-file",
        metavar="FILE",
        type=Path,
        action="append",
        help="a document; may be repeated",
    )
    add("--corpus", metavar="DIR", type=Path, help="search a folder of PDF, Word, Excel, HTML, text and other files")
    add("--live", action="store_true", help="search the news; sends each claim's keywords to the search service")
    add("--search", choices=list(DEFAULT_URLS), help="the service that --live asks; default: gdelt")
    add("--search-url", metavar="URL", help="its address; for rss, with {query} where the words go")
    add("--allow-site", metavar="SITE", action="append", help="read only this site; may be repeated")
    add("--deny-site", metavar="SITE", action="append", help="never read this site; may be repeated")
    add("--allow-private", metavar="RANGE", action="append", help="also read articles at these private addresses")


def wants_finder(options: Namespace) -> bool:
    """Raises InputError for a wrong setting or an unreadable file, so that it is refused before a model loads."""
    if options.corpus is not None and not options.corpus.is_dir():
        raise InputError(f"{options.corpus} is not a folder. Give --corpus the folder that holds your documents.")
    live, files = _live_settings(options), evidence_files(options)
    return live is not None or bool(files) or options.corpus is not None


def open_finder(options: Namespace, encoder: "Embedder") -> "Finder":
    """Brings the folder's index up to date. Files come first, then the folder, then the news."""
    from claimline.search.finder import Combined

    finders: list[Finder] = []
    if files := evidence_files(options):
        from claimline.search.given_files import GivenFilesFinder

        finders.append(GivenFilesFinder(files, encoder, _warn))
    if options.corpus is not None:
        from claimline.search.folder.search import FolderFinder

        own_files = [file for name in ("input", "output") if (file := getattr(options, name, None))]
        finders.append(FolderFinder(options.corpus, encoder, _warn, own_files))
    if settings := _live_settings(options):
        from claimline.search.live.search import LiveFinder

        finders.append(LiveFinder(settings, encoder, _warn))
    return Combined(finders)


def evidence_files(options: Namespace) -> "dict[Path, Content]":
    """Read once and kept with the options, since OCR may take minutes."""
    if not options.evidence_file:
        return {}
    if "evidence_contents" not in options:
        sheet = getattr(options, "input", None)
        options.evidence_contents = {path: _read_evidence(path, sheet) for path in dict.fromkeys(options.evidence_file)}
    return dict(options.evidence_contents)


def _read_evidence(path: Path, sheet: Path | None) -> "Content":
    from claimline.documents.reader import read_document
    from claimline.search.own_results import holds_results

    content = read_document(path)
    if sheet and sheet.exists() and path.samefile(sheet):
        raise InputError(f"{path} holds the claims, so it is no evidence for them. Give --evidence-file another file.")
    if holds_results(content):
        raise InputError(f"{path} holds Claimline's own results, which are no evidence. Give the documents instead.")
    return content


def _live_settings(options: Namespace) -> LiveSettings | None:
    if options.live:
        require_extra("live")
        lists = (given or () for given in (options.allow_site, options.deny_site, options.allow_private))
        return LiveSettings.parse(options.search or "gdelt", options.search_url, *lists)
    for name in _LIVE_OPTIONS:
        if getattr(options, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} is a setting of live search. Add --live, or leave it out.")
    return None


def _warn(message: str) -> None:
    """Not through `warnings`, which would remember every message for as long as a server runs."""
    print(f"Warning: {printable(message)}", file=sys.stderr)
