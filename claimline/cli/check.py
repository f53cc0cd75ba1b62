from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from claimline.checking.journal import Journal, journal_for
from claimline.checking.results import EXPLANATION, Result
from claimline.checking.tables import ClaimsFile, open_claims, write_table
from claimline.cli.check_options import COLUMNS
from claimline.cli.earlier_options import fact_checks, open_archive
from claimline.cli.evidence_options import wants_finder
from claimline.cli.opening import finder_for, open_model
from claimline.cli.output import print_json, tell
from claimline.cli.results import print_explanation, print_result
from claimline.errors import InputError
from claimline.system.progress import progress_bar
from claimline.tables.files import require_room, require_writable
from claimline.tables.rows import OptionNames, Source
from claimline.text.requests import Request, single_request

_OPTION_NAMES = OptionNames(column="--column {}=NAME", encoding="--encoding", sheet="--sheet")
_SEARCHES = "search a folder of your documents with --corpus DIR, or use live search of the news with --live"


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
        tell(f"Warning: the claim has no evidence, so it is unverified. Give some with --evidence, {_SEARCHES}.")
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
        require_writable(output, options.input, *options.checked, *(options.evidence_file or ()))
    finds, columns = wants_finder(options), dict(options.column or ())
    source = Source(options.input, ("claim",), COLUMNS, columns, options.encoding, options.sheet, _OPTION_NAMES)
    verdicts = Counter[str]()
    with open_claims(source) as claims, journal_for(output) if output else nullcontext() as journal:
        if output:
            require_room(output, claims)
        if not finds and not claims.has_evidence:
            tell(
                f"Warning: {options.input} has no evidence, so every claim is unverified. "
                f"Name the column that holds it with --column evidence=NAME, {_SEARCHES}."
            )
        if options.explain:
            _explain(options, claims.requests())
            return
        if journal and journal.holds_work:
            tell(f"Resuming the unfinished check for {output}.")
        shown = _shown(options, claims, _results(options, claims.requests(), journal), verdicts)
        if output:
            write_table(output, claims, shown)
        else:
            for _ in shown:
                pass
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    tell(f"Checked {verdicts.total():,}: {counts}.{f' Wrote {output}.' if output else ''}")


def _explain(options: Namespace, requests: Iterable[Request]) -> None:
    sources, model = fact_checks(options), open_model(options)
    from claimline.checking.batch import explain_all
    from claimline.checking.earlier import with_earlier

    archive = open_archive(sources, model)
    for checked, workings in explain_all(model, requests, finder_for(options, model, None)):
        result = with_earlier(checked, archive)
        if options.json:
            print_json({**result, EXPLANATION: workings})
            continue
        print_result(result)
        if workings:
            print_explanation(result, workings)


def _results(options: Namespace, requests: Iterable[Request], journal: Journal | None) -> Iterator[Result]:
    sources, model = fact_checks(options), open_model(options)
    from claimline.checking.batch import check_all
    from claimline.checking.earlier import with_earlier

    archive, finder = open_archive(sources, model), finder_for(options, model, journal)
    return (with_earlier(result, archive) for result in check_all(model, requests, finder, journal))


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
