import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING

from claimline.checking.journal import Journal, journal_for
from claimline.checking.results import EXPLANATION, Result
from claimline.checking.tables import ClaimsFile, open_claims, write_table
from claimline.cli.check_options import COLUMNS
from claimline.cli.evidence_options import open_finder, wants_finder
from claimline.cli.output import print_json
from claimline.cli.results import print_explanation, print_result
from claimline.errors import InputError
from claimline.system.progress import progress_bar
from claimline.tables.files import require_room, require_writable
from claimline.tables.rows import OptionNames, Source
from claimline.text.requests import Request, single_request

if TYPE_CHECKING:
    from claimline.checking.loaded_model import LoadedModel

_OPTION_NAMES = OptionNames(column="--column {}=NAME", encoding="--encoding", sheet="--sheet")
_SEARCHES = "search a folder of your documents with --corpus DIR, or use live search of the news with --live"
_LIVE_SETTINGS = ("corpus", "search", "search_url", "allow_site", "deny_site", "allow_private")


def main(options: Namespace) -> None:
    if options.input is None:
        _check_claim(options)
    else:
        _check_file(options)


def _check_claim(options: Namespace) -> None:
    if options.output:
        raise InputError("--output goes with --input. For one claim, use --json and redirect it.")
    if name := next((name for name in ("column", "encoding", "sheet") if getattr(options, name)), None):
        raise InputError(f"--{name} says how to read --input. For one claim, leave it out.")
    request = single_request(options.claim, options.evidence, options.date)
    if not wants_finder(options) and not request.documents:
        _tell(f"Warning: the claim has no evidence, so it is unverified. Give some with --evidence, {_SEARCHES}.")
    if options.explain:
        _explain(options, [request])
        return
    for result in _results(options, [request], None):
        (print_json if options.json else print_result)(result)


def _check_file(options: Namespace) -> None:
    if name := next((name for name in ("evidence", "date") if getattr(options, name)), None):
        raise InputError(f"--{name} goes with one claim. With --input, give the file a column named {name}.")
    if options.explain and options.output:
        raise InputError("--explain prints, and writes no file. Leave out --output, or add --json and redirect it.")
    if output := options.output:
        require_writable(output, options.input)
    finds, columns = wants_finder(options), dict(options.column or ())
    source = Source(options.input, ("claim",), COLUMNS, columns, options.encoding, options.sheet, _OPTION_NAMES)
    verdicts = Counter[str]()
    with open_claims(source) as claims, journal_for(output) if output else nullcontext() as journal:
        if output:
            require_room(output, claims)
        if not finds and not claims.has_evidence:
            _tell(
                f"Warning: {options.input} has no evidence, so every claim is unverified. "
                f"Name the column that holds it with --column evidence=NAME, {_SEARCHES}."
            )
        if options.explain:
            _explain(options, claims.requests())
            return
        if journal and journal.holds_work:
            _tell(f"Resuming the unfinished check for {output}.")
        shown = _shown(options, claims, _results(options, claims.requests(), journal), verdicts)
        if output:
            write_table(output, claims, shown)
        else:
            for _ in shown:
                pass
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    _tell(f"Checked {verdicts.total():,}: {counts}.{f' Wrote {output}.' if output else ''}")


def _model(options: Namespace) -> "LoadedModel":
    """MLflow and PyTorch take seconds to import, so they wait until the input has been accepted."""
    from claimline.registry.connection import Registry
    from claimline.registry.versions import load_model

    return load_model(Registry.open(options.registry, options.workspace), options.model)


def _explain(options: Namespace, requests: Iterable[Request]) -> None:
    model = _model(options)
    from claimline.checking.batch import explain_all

    for result, workings in explain_all(
        model, requests, open_finder(options, model) if wants_finder(options) else None
    ):
        if options.json:
            print_json({**result, EXPLANATION: workings})
            continue
        print_result(result)
        if workings:
            print_explanation(result, workings)


def _results(options: Namespace, requests: Iterable[Request], journal: Journal | None) -> Iterator[Result]:
    model = _model(options)
    from claimline.checking.batch import RememberedFinder, check_all

    finder = open_finder(options, model) if wants_finder(options) else None
    # A folder alone is searched again, which is quick, and sees the documents that have changed.
    if finder and journal and options.live:
        finder = RememberedFinder(finder, journal, [str(getattr(options, name)) for name in _LIVE_SETTINGS])
    return check_all(model, requests, finder, journal)


def _shown(
    options: Namespace, claims: ClaimsFile, results: Iterable[Result], verdicts: Counter[str]
) -> Iterator[Result]:
    """Each result, once it has been counted and, unless it is only for the output file, printed."""
    with progress_bar(f"checking ({len(claims):,})", len(claims)) as bar:
        for result in results:
            verdicts[result["verdict"] or "with an error"] += 1
            if options.json or not options.output:
                bar.clear()
                (print_json if options.json else print_result)(result)
            bar.update()
            yield result


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
