"""The corrections of editors that Claimline cannot run, such as Tailor: one table each."""

from collections.abc import Collection, Mapping
from pathlib import Path

from claimline.corpora.support.corpus import Corpus
from claimline.errors import InputError
from claimline.tables.files import read_table, text_cells
from claimline.text.identity import claim_key


def read_other_editors(folder: Path, claims: Mapping[str, str], taken: Collection[str]) -> dict[str, dict[str, str]]:
    """By the file's name and the claim's id. A blank cell is no correction, and other claims are passed over."""
    systems: dict[str, dict[str, str]] = {}
    for path in CORPUS.files_in(folder):
        if path.stem in (*taken, *systems):
            raise InputError(f"{path}: the study already has an editor named {path.stem}. Rename the file.")
        edits: dict[str, str] = {}
        for row, record in read_table(path, ["id", "claim", "edited"]):
            cells = text_cells(record)
            claim_id = cells.get("id", "")
            if claim_id in edits:
                raise InputError(
                    f"{path}, row {row}: {claim_id} has an earlier row. Keep one correction for each claim."
                )
            if claim_id in claims:
                if claim_key(cells.get("claim", "")) != claim_key(claims[claim_id]):
                    raise InputError(
                        f'{path}, row {row}: {claim_id} is the claim "{claims[claim_id]}". Correct the id.'
                    )
                edits[claim_id] = cells.get("edited", "")
        if not edits:
            raise InputError(f"{path} holds none of the study's claims. Take the ids from its editor.parquet.")
        systems[path.stem] = {key: text for key, text in edits.items() if text}
    return systems


CORPUS = Corpus(
    title="A table of another editor's corrections",
    credit="that editor's makers",
    terms="theirs",
    trains=[],
    files=["*.csv", "*.tsv", "*.json", "*.jsonl", "*.parquet", "*.xlsx"],
    obtain="Run that editor on the claims in reports/study/predictions/editor.parquet. "
    "Save id, claim and edited as CSV",
)
