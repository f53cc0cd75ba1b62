"""The PolitiFact claims of MultiFC (Augenstein et al., 2019), with search snippets as their documents."""

import re
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus, files_like
from claimline.corpora.support.scale import FLIP_REASON, is_flip, parse_rating
from claimline.corpora.support.screening import Page, attach_documents
from claimline.errors import InputError
from claimline.text.files import decode, fixed_rows, reading

_SPLIT_FILES = {"train": "train.tsv", "validation": "dev.tsv"}
_POLITIFACT_ID = re.compile(r"pomt-\d+")
_TAG_SEPARATOR = re.compile(r"""[][,'"]""")
_LEADING_DATE = re.compile(r"^[A-Z][a-z]{2} \d{1,2}, \d{4} \.\.\. ")


def read_multifc(folder: Path, spellings: Mapping[str, str], documents: int) -> ClaimSet:
    place, files = _release_files(folder)
    corpus = ClaimSet()
    for split, name in _SPLIT_FILES.items():
        if not files.get(name, "").strip():
            raise InputError(f"{place / name} is missing or empty. Replace it with the one of the MultiFC release.")
        for row, cells in fixed_rows(files[name], str(place / name), width=13, quoted=False):
            claim_id, text, label, url, review, categories, _, _, tags, *_ = (
                "" if cell == "None" else cell.strip() for cell in cells
            )
            if not _POLITIFACT_ID.fullmatch(claim_id):
                corpus.drop(claim_id or f"{name}:{row}", "rated by another site than PolitiFact")
            elif is_flip(label):
                corpus.drop(claim_id, FLIP_REASON)
            else:
                rating = parse_rating(label, f"{place / name}, row {row}", spellings)
                claim = SourceClaim(claim_id, "multifc", text, rating, split, name, row, url=url, review=review)
                claim.subjects = [tag for part in _TAG_SEPARATOR.split(f"{categories},{tags}") if (tag := part.strip())]
                pages = _snippets(corpus, claim, files.get(claim_id, ""), place / "snippets" / claim_id)
                attach_documents(corpus, claim, pages, documents)
                corpus.add(claim)
    if not any(claim.documents for claim in corpus.claims):
        raise InputError(f"{place}: no PolitiFact claim has snippets. Put the release's snippets/ beside train.tsv.")
    return corpus


def _snippets(corpus: ClaimSet, claim: SourceClaim, text: str, path: Path) -> list[Page]:
    rows = fixed_rows(text, str(path), width=4, quoted=False)
    if not rows:
        claim.evidence_found = False
        corpus.drop(claim.id, "the snippet file is missing or empty", part="snippets")
    return [
        Page(url or "snippet", _LEADING_DATE.sub("", " ".join(snippet.split())), title)
        for _, (_, title, snippet, url) in rows
    ]


def _release_files(folder: Path) -> tuple[Path, dict[str, str]]:
    """Where the release is, and the text of the files that we use, by their base name."""
    files: dict[str, str] = {}

    def take(path: str, content: Callable[[], bytes]) -> None:
        name = PurePosixPath(path).name.lower()
        if name in _SPLIT_FILES.values() or _POLITIFACT_ID.fullmatch(name):
            files[name] = decode(content())

    tables = files_like(folder, "*.tsv") or files_like(folder, "*/*.tsv")
    archives = sorted(path for pattern in ("*.tar*", "*.tgz", "*.zip") for path in files_like(folder, pattern))
    if tables or not archives:
        place = tables[0].parent if tables else folder
        for path in [*tables, *files_like(place, "snippets/*")]:
            with reading(path):
                take(path.name, path.read_bytes)
        return place, files
    with reading(archives[0]):
        if archives[0].suffix.lower() == ".zip":
            with zipfile.ZipFile(archives[0]) as zipped:
                for name in zipped.namelist():
                    take(name, zipfile.Path(zipped, name).read_bytes)
        else:
            with tarfile.open(archives[0]) as tar:
                for member in tar:
                    if member.isfile() and (file := tar.extractfile(member)):
                        take(member.name, file.read)
    return archives[0], files


CORPUS = Corpus(
    title="MultiFC",
    credit="Augenstein et al., 2019; ratings by PolitiFact",
    terms="not stated",
    trains=["checker"],
    files=["*.tsv", "snippets", "*/*.tsv", "*.tar*", "*.tgz", "*.zip"],
    obtain="Take train.tsv, dev.tsv and snippets/, or their archive, from "
    "https://competitions.codalab.org/competitions/21163",
    read_claims=lambda folder, spellings, documents: [read_multifc(folder, spellings, documents)],
    listed_by_xclaimcheck=True,
)
