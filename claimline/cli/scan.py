from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from claimline.checking.columns import as_columns
from claimline.checking.journal import Journal, journal_for
from claimline.checking.scanning import page
from claimline.checking.scanning.claims import Listed, Quoted, Scan, ScanResult, Spotted
from claimline.checking.scanning.own_text import OtherDocuments, OwnText
from claimline.cli.earlier_options import fact_checks, open_archive
from claimline.cli.evidence_options import wants_finder
from claimline.cli.opening import finder_for, open_model
from claimline.cli.output import print_json, tell, warn
from claimline.cli.results import print_scanned
from claimline.documents.reader import read_document
from claimline.system.atomic_files import replacing
from claimline.system.progress import progress_bar
from claimline.tables.files import SUFFIXES, require_writable, write_rows

if TYPE_CHECKING:
    from claimline.checking.loaded_model import LoadedModel
    from claimline.search.earlier.archive import Archive

_OWN_COLUMNS = ("id", "claim", *Quoted.__annotations__)


def main(options: Namespace) -> None:
    if output := options.output:
        inputs = [options.file, *(options.evidence_file or ()), *options.checked]
        require_writable(output, *inputs, suffixes=(*page.SUFFIXES, *SUFFIXES))
    sources, content = fact_checks(options), read_document(options.file)
    scan = Scan(options.file.name, content, options.evidence, options.date, options.speaker)
    for each in (*content.left_out, *content.notices):
        warn(f"{options.file} {each}.")
    if not options.list and not wants_finder(options) and not options.evidence:
        warn("there is no evidence, so every claim is unverified. Add --corpus DIR, --evidence-file FILE or --live.")
    model = open_model(options)
    spotted, archive = scan.claims(model.spot), open_archive(sources, model)
    results: list[Mapping[str, Any]] = []
    with (
        journal_for(output) if output and not options.list else nullcontext() as journal,
        progress_bar(f"checking ({len(spotted):,})", len(spotted), show=not options.list) as bar,
    ):
        for result in _results(options, scan, spotted, model, archive, journal):
            if options.json or not output:
                bar.clear()
                (print_json if options.json else print_scanned)(result)
            results.append(result)
            bar.update()
        if output and output.suffix.lower() in page.SUFFIXES:
            with replacing(output) as unfinished:
                text = page.marked_page(scan, spotted, results, model.name)
                unfinished.write_text(text, encoding="utf-8", errors="backslashreplace")
        elif output:
            write_rows(output, map(_as_row, results), first=_OWN_COLUMNS)
    tell(_summary(results) + (f" Wrote {output}." if output else ""))


def _results(
    options: Namespace,
    scan: Scan,
    spotted: Sequence[Spotted],
    model: "LoadedModel",
    archive: "Archive",
    journal: Journal | None,
) -> Iterator[Listed | ScanResult]:
    from claimline.checking.batch import check_all
    from claimline.checking.earlier import earlier_than, with_earlier

    if options.list:
        return (scan.listed(each, earlier_than(each.claim, archive)) for each in spotted)
    if journal and journal.holds_work:
        tell(f"Resuming the unfinished scan for {options.output}.")
    own, finder = OwnText(scan.name, scan.content), finder_for(options, model, journal)
    documents = own.left_out_of(scan.given_documents())
    requests = (scan.request(each, documents) for each in spotted)
    checked = check_all(model, requests, finder and OtherDocuments(finder, own), journal)
    return (scan.result(each, with_earlier(result, archive)) for each, result in zip(spotted, checked, strict=True))


def _as_row(result: Mapping[str, Any]) -> dict[str, Any]:
    others = {name: value for name, value in result.items() if name not in _OWN_COLUMNS}
    return {name: result[name] for name in _OWN_COLUMNS} | as_columns(others)


def _summary(results: Sequence[Mapping[str, Any]]) -> str:
    verdicts = Counter(each["verdict"] or "with an error" for each in results if "verdict" in each)
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    return f"Found {len(results):,} claim{'s' * (len(results) != 1)} worth checking{f': {counts}' if counts else ''}."
