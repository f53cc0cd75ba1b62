"""What `check` and `scan` work with. MLflow and PyTorch take seconds to import, so they wait for sound input."""

from argparse import Namespace
from typing import TYPE_CHECKING

from claimline.checking.journal import Journal
from claimline.cli.evidence_options import open_finder, wants_finder

if TYPE_CHECKING:
    from claimline.checking.loaded_model import LoadedModel
    from claimline.search.finder import Finder

_LIVE_SETTINGS = ("corpus", "search", "search_url", "allow_site", "deny_site", "allow_private")


def open_model(options: Namespace) -> "LoadedModel":
    from claimline.registry.connection import Registry
    from claimline.registry.versions import load_model

    return load_model(Registry.open(options.registry, options.workspace), options.model, options.device)


def finder_for(options: Namespace, model: "LoadedModel", journal: Journal | None) -> "Finder | None":
    from claimline.checking.batch import RememberedFinder

    finder = open_finder(options, model) if wants_finder(options) else None
    # A folder alone is searched again, which is quick, and sees the documents that have changed.
    if finder and journal and options.live:
        return RememberedFinder(finder, journal, [str(getattr(options, name)) for name in _LIVE_SETTINGS])
    return finder
