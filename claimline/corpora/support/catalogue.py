"""Every corpus, by its name. A stage that imports this becomes stale when the code of any corpus changes."""

from collections.abc import Collection, Mapping
from pathlib import Path

from claimline.corpora.support.corpus import corpus_named
from claimline.errors import InputError
from claimline.system.fingerprints import PACKAGE

CORPORA = {
    path.stem: corpus_named(path.stem) for path in sorted(PACKAGE.glob("corpora/*.py")) if path.stem != "__init__"
}
LISTED_BY_XCLAIMCHECK = [name for name, corpus in CORPORA.items() if corpus.listed_by_xclaimcheck]
SAMPLE = PACKAGE / "resources" / "workspace" / "sample"
SAMPLE_FOLDER, SOURCES_FOLDER = "data/sample", "data/sources"


def default_folder(name: str, *, sample: bool) -> str:
    return f"{SAMPLE_FOLDER if sample and (SAMPLE / name).is_dir() else SOURCES_FOLDER}/{name}"


def require_sources(folders: Mapping[str, Path], *, trains_nli: bool = False, barred: Collection[str] = ()) -> None:
    """Refuse, before any work, a set of folders that lacks a corpus which the graph needs and may read."""
    needed = [
        *(name for name, corpus in CORPORA.items() if corpus.required and name not in barred),
        *["nli"] * trains_nli,
    ]
    if any(CORPORA[name].is_in(folders[name]) for name in LISTED_BY_XCLAIMCHECK if name not in barred):
        needed.append("xclaimcheck")
    for name in needed:
        corpus = CORPORA[name]
        if not corpus.is_in(folders[name]):
            raise InputError(f"{corpus.title} not found in {folders[name]}.\n{corpus.obtain} and put it there.")
