"""All that Claimline knows of a corpus. Each module of claimline/corpora declares one, as CORPUS."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

from claimline.corpora.support.claims import ClaimSet

ClaimReader = Callable[[Path, Mapping[str, str], int], Iterable[ClaimSet]]
"""Takes the corpus's folder, the user's further spellings of ratings, and the most documents to keep for a claim."""


@dataclass(frozen=True)
class Download:
    address: str
    file: str
    """Its path under `address`, and in the corpus's folder."""
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Corpus:
    title: str
    credit: str
    """Who made and labelled it. This and the terms stand on the card of each model that learns from it."""
    terms: str
    commercial: bool = False
    """Whether the terms allow commercial use. Terms that are not stated allow none."""
    trains: Sequence[Literal["judge", "detector", "checker", "editor", "tagger", "nli"]]
    files: Sequence[str]
    """Patterns. The corpus is in a folder if one of them matches there."""
    obtain: str
    downloads: Sequence[Download] = ()
    required: bool = False
    read_claims: ClaimReader | None = None
    """Of a corpus of rated claims that `ingest_claims` reads."""
    listed_by_xclaimcheck: bool = False
    """Whether XClaimCheck gives its claims their topics and splits."""
    shares_evidence: bool = False
    """Whether neighbouring claims have the same evidence, so that the gate on alignment cannot judge them."""

    def is_in(self, folder: Path) -> bool:
        return bool(self.files_in(folder))

    def file_named(self, folder: Path, name: str) -> Path:
        """As published, or packed with gzip."""
        return next(iter([*files_like(folder, name), *files_like(folder, f"{name}.gz")]), folder / name)

    def files_in(self, folder: Path) -> list[Path]:
        return [path for pattern in self.files for path in files_like(folder, pattern) if path.stem != "README"]


def corpus_module(name: str) -> str:
    return f"claimline.corpora.{name}"


def corpus_named(name: str) -> Corpus:
    """`name` is that of its module, and of its parameter under `sources`."""
    return import_module(corpus_module(name)).CORPUS


def files_like(folder: Path, pattern: str) -> list[Path]:
    """`glob`, in any letter case."""
    return sorted(folder.glob("".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in pattern)))
