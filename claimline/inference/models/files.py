"""The files that make up a Transformers model."""

import shutil
from pathlib import Path

from claimline.system.digests import digest, file_digest

PATTERNS = ("*.json", "*.safetensors", "*.txt", "*.model", "*.jinja")


def model_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in PATTERNS for path in folder.glob(pattern))


def holds_model(folder: Path) -> bool:
    tokenizer = any((folder / name).is_file() for name in ("tokenizer.json", "vocab.txt", "vocab.json", "spiece.model"))
    return tokenizer and (folder / "config.json").is_file() and any(folder.glob("*.safetensors"))


def model_digest(folder: Path) -> str:
    return digest({path.name: file_digest(path) for path in model_files(folder)})


def copy_model(folder: Path, target: Path) -> None:
    target.mkdir(parents=True)
    for path in model_files(folder):
        shutil.copyfile(path, target / path.name)
