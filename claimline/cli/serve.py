import logging
import sys
from argparse import Namespace
from contextlib import closing
from functools import partial

from claimline.cli.earlier_options import fact_checks, open_archive
from claimline.cli.evidence_options import evidence_files, open_finder, wants_finder
from claimline.cli.output import print_json
from claimline.errors import InputError
from claimline.registry.connection import Registry
from claimline.serving.access import token_for
from claimline.serving.champion import Champion
from claimline.serving.check_queue import CheckQueue
from claimline.serving.library import Library
from claimline.serving.repeating import repeating
from claimline.serving.reviews.store import Store
from claimline.serving.reviews.tokens import Tokens
from claimline.serving.reviews.training import TrainingFile
from claimline.serving.server import address_of, listen, server_for


def main(options: Namespace) -> None:
    token = token_for(options.host, Tokens(options.workspace))
    finder_for = partial(open_finder, options) if wants_finder(options) else None
    if not options.workspace.is_dir():
        raise InputError(f"{options.workspace} is not a folder. Give -C a workspace, or any folder to keep reviews in.")
    archive_for = partial(open_archive, fact_checks(options))
    champion = Champion(Registry.open(options.registry, options.workspace), options.device)
    store = Store(options.workspace.resolve())
    training_file, library = TrainingFile(store), Library(options.corpus, evidence_files(options))
    _log_to_standard_error()
    with listen(options.host, options.port) as listener:
        training_file.write()
        print("Loading the champion", file=sys.stderr)
        from claimline.serving.app import create_app
        from claimline.serving.backlog import check_some_rows

        with (
            closing(CheckQueue(champion.load(), finder_for, archive_for)) as queue,
            repeating(partial(champion.follow, queue), pause=2),
            repeating(partial(check_some_rows, store, queue), pause=0.5, after_fault=30),
            repeating(training_file.follow, pause=1, after_fault=30),
        ):
            url = address_of(listener)
            if options.json:
                print_json({"url": url, "model": queue.model, "reviews": str(store.path)})
            else:
                print(f"Serving {queue.model} at {url}\nReviews are kept in {store.path}", flush=True)
            try:
                server_for(create_app(queue, store, token, library)).run([listener])
            finally:
                training_file.catch_up()


def _log_to_standard_error() -> None:
    log = logging.getLogger("claimline.serving")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
