"""Paraphrase pairs for the editor: TaPaCo, JSON Lines of `{a, b}`, and tables in the layout of PAWS."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import networkx as nx
from pydantic import BaseModel

from claimline.corpora.support.claims import Dropped
from claimline.corpora.support.corpus import Corpus, Download, files_like
from claimline.errors import InputError
from claimline.system.digests import digest, fraction
from claimline.tables.files import read_table
from claimline.text.files import Text, column_name, decode, headed_rows, read_json_lines, read_text, reading
from claimline.text.identity import claim_key

_HELD_OUT_SHARE = 1 / 12
_PAWS_COLUMNS = ("sentence1", "sentence2", "label")

_Found = Iterator[tuple[str, str, bool]]


@dataclass(frozen=True)
class Pair:
    id: str
    file: str
    original: str
    paraphrase: str
    split: str


class _JsonPair(BaseModel):
    a: Text
    b: Text


def read_paraphrases(folder: Path) -> tuple[list[Pair], list[Dropped]]:
    readers = {"tapaco*.zip": _tapaco_release, "en.txt": _tapaco_release, "*.parquet": _tapaco_table}
    readers |= {"*.jsonl*": _json_pairs, "*.csv*": _paws, "*.tsv*": _paws}
    kept: dict[str, tuple[str, str, str]] = {}
    dropped = []
    for pattern, reader in readers.items():
        for path in files_like(folder, pattern):
            for original, paraphrase, same_meaning in reader(path):
                pair_id = f"pair-{digest(original, paraphrase)[:12]}"
                if not same_meaning:
                    dropped.append(Dropped(pair_id, "pair", "labelled as not a paraphrase"))
                elif not original.strip() or not paraphrase.strip():
                    dropped.append(Dropped(pair_id, "pair", "a sentence is blank"))
                elif pair_id in kept:
                    dropped.append(Dropped(pair_id, "pair", "repeats an earlier pair"))
                else:
                    kept[pair_id] = (path.name, original, paraphrase)
    splits = split_by_component([(original, paraphrase) for _, original, paraphrase in kept.values()])
    return [Pair(pair_id, *pair, split) for (pair_id, pair), split in zip(kept.items(), splits, strict=True)], dropped


def split_by_component(pairs: list[tuple[str, str]]) -> list[str]:
    """Sentences recur from pair to pair, so pairs that are linked by any sentence share a split."""
    keyed = [(claim_key(original), claim_key(paraphrase)) for original, paraphrase in pairs]
    split_of = {}
    for component in nx.connected_components(nx.Graph(keyed)):
        place = fraction(min(component))
        split = "test" if place < _HELD_OUT_SHARE else "validation" if place < 2 * _HELD_OUT_SHARE else "train"
        split_of.update(dict.fromkeys(component, split))
    return [split_of[original] for original, _ in keyed]


def _json_pairs(path: Path) -> _Found:
    for _, pair in read_json_lines(path, _JsonPair):
        yield pair.a, pair.b, True


def _paws(path: Path) -> _Found:
    header, rows = headed_rows(read_text(path), str(path), required=_PAWS_COLUMNS)
    for row, cells in rows:
        record = dict(zip(map(column_name, header), cells, strict=False))
        label = record.get("label", "").strip().removesuffix(".0")
        if len(cells) != len(header) or label not in ("0", "1"):
            raise InputError(
                f"{path}, row {row}: expected {len(header)} columns with a label of 0 or 1. "
                "Correct the row or, if the file is cut short, replace it."
            )
        yield _untokenised(record["sentence1"]), _untokenised(record["sentence2"]), label == "1"


def _untokenised(text: str) -> str:
    text = " ".join(text.split()).replace("`` ", '"').replace(" ''", '"').replace("( ", "(")
    return re.sub(r" (?=[.,;:!?)%]|'s\b|n't\b)", "", text)


def _english_of(path: Path) -> str:
    with reading(path), zipfile.ZipFile(path) as archive:
        english = next((name for name in archive.namelist() if Path(name).name == "en.txt"), None)
        if english is None:
            raise InputError(f"{path} holds no en.txt. Replace it with the TaPaCo release.")
        return decode(archive.read(english))


def _tapaco_release(path: Path) -> _Found:
    text = _english_of(path) if path.suffix.lower() == ".zip" else read_text(path)
    sets: dict[str, list[str]] = {}
    for row, line in enumerate(text.split("\n"), 1):
        cells = line.split("\t")
        if len(cells) >= 3:
            sets.setdefault(cells[0], []).append(cells[2])
        elif line.strip():
            raise InputError(f"{path}, en.txt, row {row}: expected set, id and sentence. Replace it with the release.")
    return _pairs_within(sets)


def _tapaco_table(path: Path) -> _Found:
    """As Hugging Face has it: one sentence a row."""
    sets: dict[str, list[str]] = {}
    for _, record in read_table(path, ["paraphrase_set_id", "paraphrase"]):
        cells = {column_name(name): cell for name, cell in record.items()}
        if cells.get("language", "en") == "en":
            sets.setdefault(cells["paraphrase_set_id"], []).append(cells["paraphrase"] or "")
    return _pairs_within(sets)


def _pairs_within(sets: dict[str, list[str]]) -> _Found:
    for sentences in sets.values():
        for original, paraphrase in pairwise(sentences):
            yield original, paraphrase, True


CORPUS = Corpus(
    title="Paraphrase pairs",
    credit="TaPaCo, Tatoeba or PAWS",
    terms="CC BY 2.0; for PAWS, see its release",
    commercial=True,
    trains=["editor"],
    files=["tapaco*.zip", "en.txt", "*.parquet", "*.jsonl*", "*.csv*", "*.tsv*"],
    obtain="Take tapaco_v1.0.zip from https://zenodo.org/record/3707949",
    downloads=[
        Download(
            "https://zenodo.org/record/3707949/files",
            "tapaco_v1.0.zip",
            "b8463e8087df02ad1a077a12b8316a29fb1e2f3a8dac328841044611e75c67ff",
        )
    ],
    required=True,
)
