"""The corpora that Claimline reads: their files, and how to obtain them."""

from dataclasses import dataclass
from pathlib import Path

LIAR_FILES = {"train": "train2", "validation": "val2", "test": "test2"}


@dataclass(frozen=True)
class Source:
    title: str
    patterns: tuple[str, ...]
    obtain: str

    def is_in(self, folder: Path) -> bool:
        return bool(self.files_in(folder))

    def files_in(self, folder: Path) -> list[Path]:
        return [path for pattern in self.patterns for path in files_like(folder, pattern) if path.stem != "README"]


def files_like(folder: Path, pattern: str) -> list[Path]:
    """`glob`, in any letter case."""
    return sorted(folder.glob("".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in pattern)))


SOURCES = {
    "liar_plus": Source(
        "LIAR-PLUS",
        ("*.tsv", "*.jsonl"),
        "Take train2.tsv, val2.tsv and test2.tsv from https://github.com/Tariq60/LIAR-PLUS",
    ),
    "paraphrases": Source(
        "Paraphrase pairs",
        ("tapaco*.zip", "en.txt", "*.parquet", "*.jsonl*", "*.csv*", "*.tsv*"),
        "Take tapaco_v1.0.zip from https://zenodo.org/record/3707949",
    ),
    "xclaimcheck": Source(
        "XClaimCheck",
        ("*.json", "XClaimCheck_dataset"),
        "Take id_topics.json and XClaimCheck_dataset/ from https://github.com/NYCU-NLP-Lab/XClaimCheck",
    ),
    "multifc": Source(
        "MultiFC",
        ("*.tsv", "snippets", "*/*.tsv", "*.tar*", "*.tgz", "*.zip"),
        "Take train.tsv, dev.tsv and snippets/, or their archive, from "
        "https://competitions.codalab.org/competitions/21163",
    ),
    "watclaimcheck": Source(
        "WatClaimCheck",
        ("*.json", "articles"),
        "Ask the authors for train.json, valid.json, test.json and articles/ at https://github.com/nxii/WatClaimCheck",
    ),
    "politihop": Source(
        "PolitiHop",
        ("*.tsv", "*.tsv.gz", "*.csv"),
        "Take politihop_train.tsv and politihop_valid.tsv from https://github.com/copenlu/politihop",
    ),
    "fever_symmetric": Source(
        "Symmetric FEVER",
        ("fever_symmetric*.jsonl",),
        "Take fever_symmetric_dev.jsonl from https://github.com/TalSchuster/FeverSymmetric",
    ),
    "ewt_propbank": Source(
        "The English Web Treebank with PropBank's roles",
        ("*conll", "*conll.gz"),
        "Make train.conll, dev.conll and test.conll from data/google/ewt of https://github.com/propbank/propbank-release",
    ),
    "nli": Source(
        "SNLI or MNLI",
        ("*.jsonl", "*.jsonl.gz"),
        "Take snli_1.0_train.jsonl from https://nlp.stanford.edu/projects/snli/ and multinli_1.0_train.jsonl from "
        "https://cims.nyu.edu/~sbowman/multinli/",
    ),
    "word_vectors": Source(
        "GloVe",
        ("*.txt", "*.vec"),
        "Take one file, such as glove.6B.300d.txt, from https://nlp.stanford.edu/projects/glove/",
    ),
    "other_editors": Source(
        "A table of another editor's corrections",
        ("*.csv", "*.tsv", "*.json", "*.jsonl", "*.parquet", "*.xlsx"),
        "Run that editor on the claims in reports/study/predictions/editor.parquet. Save id, claim and edited as CSV",
    ),
}

DOCUMENT_CORPORA = ("watclaimcheck", "multifc")
