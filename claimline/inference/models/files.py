"""The files that make up a Transformers model."""

import re
import shutil
from pathlib import Path

from pydantic import BaseModel

from claimline.system.digests import digest, file_digest
from claimline.text.files import read_json

PATTERNS = ("*.json", "*.safetensors", "*.txt", "*.model", "*.jinja")
OLD_WEIGHTS = "pytorch_model*.bin"
STEPS = "modules.json"

# Each family has its own name for SentencePiece's file: tokenizer.model, spiece.model, spm.model and more.
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")
_BESIDE_THE_NETWORK = ("training.json", "calibration.json")
"""They change with every new claim. While the weights do not, the network's cached outputs hold."""
_SHARD = re.compile(r"-\d+-of-\d+$")


class _Index(BaseModel):
    weight_map: dict[str, str]


class _Step(BaseModel):
    type: str
    path: str


def model_files(folder: Path) -> list[Path]:
    pooling = (folder / name for name in pooling_files(folder))
    return sorted([*(path for pattern in PATTERNS for path in folder.glob(pattern)), *filter(Path.is_file, pooling)])


def sentence_steps(folder: Path) -> list[tuple[str, str]]:
    """What a Sentence Transformers checkpoint does with a text: each step's kind, such as Pooling, and its folder."""
    file = folder / STEPS
    steps = read_json(file, list[_Step]) if file.is_file() else []
    return [(step.type.rpartition(".")[2], Path(step.path).name) for step in steps]


def pooling_files(folder: Path) -> list[str]:
    return [f"{place}/config.json" for kind, place in sentence_steps(folder) if kind == "Pooling" and place.strip(".")]


def holds_model(folder: Path) -> bool:
    return any(folder.glob("*.safetensors")) and not lacking(folder)


def lacking(folder: Path) -> list[str]:
    """The parts of a model that the folder lacks, as it does after an interrupted download."""
    present = {
        "config.json": (folder / "config.json").is_file(),
        "a tokenizer": any(path.is_file() for pattern in _TOKENIZERS for path in folder.glob(pattern)),
    }
    return [*(part for part, found in present.items() if not found), *_lacking_weights(folder)]


def _lacking_weights(folder: Path) -> list[str]:
    safe = list(folder.glob("*.safetensors"))
    whole, files = ("model.safetensors", safe) if safe else ("pytorch_model.bin", list(folder.glob(OLD_WEIGHTS)))
    if not files:
        return ["weights"]
    if (folder / whole).is_file():
        return []
    if not (index := folder / f"{whole}.index.json").is_file():
        return [index.name] if any(_SHARD.search(path.stem) for path in files) else []
    return sorted({name for name in read_json(index, _Index).weight_map.values() if not (folder / name).is_file()})


def model_digest(folder: Path) -> str:
    files = (path for path in model_files(folder) if path.name not in _BESIDE_THE_NETWORK)
    return digest({path.relative_to(folder).as_posix(): file_digest(path) for path in files})


def copy_model(folder: Path, target: Path) -> None:
    _copy(model_files(folder), folder, target)


def copy_pooling(folder: Path, target: Path) -> None:
    """Transformers does not save it with a tuned network."""
    if names := pooling_files(folder):
        _copy(list(filter(Path.is_file, (folder / name for name in (STEPS, *names)))), folder, target)


def _copy(files: list[Path], folder: Path, target: Path) -> None:
    for path in files:
        (copy := target / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
