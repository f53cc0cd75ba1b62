"""LIAR-PLUS (Alhindi et al., 2018), repaired.

In the published files, unbalanced quotes fold several claims into one row's statement, and the justifications were
attached by position afterwards. So the justification in published row i belongs to the i-th unfolded claim, and the
last few claims of a file have none.
"""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus, Download, files_like
from claimline.corpora.support.scale import FLIP_REASON, is_flip, parse_rating
from claimline.errors import InputError
from claimline.records import Document
from claimline.text.files import Text, fixed_rows, read_json_lines, read_text

LIAR_FILES = {"train": "train2", "validation": "val2", "test": "test2"}
_ADDRESS = "https://raw.githubusercontent.com/Tariq60/LIAR-PLUS/c6a49c30c155685bcbad81bbbf18ae86db9d01bc/dataset"
_COLUMNS = 16
_FOLDED_ROW = re.compile(r"^(?:\d+\t)?(\d+\.json)\t([^\t\n]*)\t([^\t\n]*)(?:\t([^\t\n]*))?", re.MULTILINE)


@dataclass(frozen=True)
class _Statement:
    row: int
    id: str
    label: str
    text: str
    subjects: str
    published: str | None = None
    """The justification in its own row, if the files give it a row."""

    @property
    def claim_id(self) -> str:
        return f"liar-{self.id.strip().removesuffix('.json')}"


class _JsonRow(BaseModel):
    json_file_id: Text
    label: Text
    claim: Text
    topics: list[Text]
    justification: Text | None


def read_liar(folder: Path, spellings: Mapping[str, str]) -> ClaimSet:
    corpus = ClaimSet()
    for split, stem in LIAR_FILES.items():
        path, statements, justifications = _read(folder, stem)
        for statement, justification in zip_longest(statements, justifications, fillvalue=""):
            assert isinstance(statement, _Statement)
            if is_flip(statement.label):
                corpus.drop(statement.claim_id, FLIP_REASON)
                continue
            justification = justification.strip()
            claim = SourceClaim(
                id=statement.claim_id,
                corpus="liar_plus",
                claim=statement.text,
                source_rating=parse_rating(statement.label, f"{path}, row {statement.row}", spellings),
                split=split,
                file=path.name,
                row=statement.row,
                subjects=[subject.strip() for subject in statement.subjects.split(",") if subject.strip()],
                documents=[Document("justification", justification)] if justification else [],
                evidence_found=bool(justification),
            )
            corpus.add(claim)
    return corpus


def published_justifications(folder: Path) -> dict[str, str]:
    """By claim, without the repair."""
    statements = (statement for stem in LIAR_FILES.values() for statement in _read(folder, stem)[1])
    return {each.claim_id: each.published for each in statements if each.published is not None}


def _read(folder: Path, stem: str) -> tuple[Path, list[_Statement], list[str]]:
    path, *_ = *files_like(folder, f"{stem}.tsv"), *files_like(folder, f"{stem}.jsonl"), folder / f"{stem}.tsv"
    return path, *(_read_tsv(path) if path.suffix.lower() == ".tsv" else _read_json_lines(path))


def _read_tsv(path: Path) -> tuple[list[_Statement], list[str]]:
    text = read_text(path)
    rows = fixed_rows(text, str(path), width=_COLUMNS)
    if not rows:
        raise InputError(f"{path} is empty. Replace it with a whole copy.")
    if text[-1] not in '\n\t.!?"':
        raise InputError(
            f"{path}, row {rows[-1][0]}: the file stops in the middle of a sentence. "
            "Replace it with a whole copy or, if it is whole, end it with a line break."
        )
    return [statement for row, cells in rows for statement in _unfold(row, cells)], [cells[15] for _, cells in rows]


def _unfold(row: int, cells: list[str]) -> Iterator[_Statement]:
    _, claim_id, label, statement, subjects = cells[:5]
    first_line = statement.split("\n")[0].split("\t")
    if len(first_line) < 12:
        yield _Statement(row, claim_id, label, statement, subjects, cells[15])
        return
    yield _Statement(row, claim_id, label, first_line[0].removesuffix("''"), first_line[1], cells[15])
    for folded in _FOLDED_ROW.finditer(statement):
        # The last folded claim stops at its closing quote, and its other columns are the outer row's.
        yield _Statement(row, folded[1], folded[2], folded[3].removesuffix('"'), folded[4] or subjects)


def _read_json_lines(path: Path) -> tuple[list[_Statement], list[str]]:
    """The authors' later JSON Lines files list every claim, with a null where claims were folded.

    They were cut from the TSV files at tabs and line breaks, so their texts are still quoted as cells.
    """
    statements, justifications = [], []
    folded = False
    for row, record in read_json_lines(path, _JsonRow):
        claim = _unquoted(f'"{record.claim}' if folded else record.claim)
        closes = folded and record.justification is not None
        opens = not folded and record.justification is None and record.claim.startswith('"')
        folded = opens or (folded and not closes)
        claim = claim.removesuffix("''" if opens else '"' if closes else "")
        published = None if folded else _unquoted(record.justification or "")
        statements.append(_Statement(row, record.json_file_id, record.label, claim, ",".join(record.topics), published))
        if published is not None:
            justifications.append(published)
    return statements, justifications


def _unquoted(cell: str) -> str:
    return "".join(next(csv.reader([" ".join(cell.split())], delimiter="\t"), []))


CORPUS = Corpus(
    title="LIAR-PLUS",
    credit="Alhindi et al., 2018; ratings by PolitiFact",
    terms="research use",
    trains=["detector", "judge"],
    files=["*.tsv", "*.jsonl"],
    obtain="Take train2.tsv, val2.tsv and test2.tsv from https://github.com/Tariq60/LIAR-PLUS",
    downloads=[
        Download(_ADDRESS, "train2.tsv", "16e43eb10f735cb7f7ed8afc58c97fdf92c788f392dcccbe8594530277a42325"),
        Download(_ADDRESS, "val2.tsv", "45fac5748e2da08898a4fda0cb02e4c107990a0111b4a6c3aed1956b38a309a2"),
        Download(_ADDRESS, "test2.tsv", "ce7fb35de76bf0c824e369e0fa4ab63405078ed178ecb02f181fc77dae3dec30"),
    ],
    required=True,
)
