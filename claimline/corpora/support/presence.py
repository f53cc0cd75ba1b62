from collections.abc import Mapping
from pathlib import Path

from claimline.corpora.support.catalogue import DOCUMENT_CORPORA, SOURCES
from claimline.errors import InputError


def require_sources(folders: Mapping[str, Path], *, trains_nli: bool = False) -> None:
    """Refuse, before any work, a set of folders that lacks a corpus which the graph needs."""
    needed = ["liar_plus", "paraphrases", *["nli"] * trains_nli]
    if any(SOURCES[name].is_in(folders[name]) for name in DOCUMENT_CORPORA):
        needed.append("xclaimcheck")
    for name in needed:
        source = SOURCES[name]
        if not source.is_in(folders[name]):
            raise InputError(f"{source.title} not found in {folders[name]}.\n{source.obtain} and put it there.")
