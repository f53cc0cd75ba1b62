"""DPR and Vicuna are published in PyTorch's older format only. Claimline stores and registers safetensors."""

import json
import pickle
from pathlib import Path

from platformdirs import user_cache_path

from claimline.errors import InputError
from claimline.inference.models.files import OLD_WEIGHTS, copy_model, copy_pooling, pooling_files
from claimline.system.atomic_files import replacing
from claimline.system.digests import digest


def as_safetensors(folder: Path) -> Path:
    """`folder` itself, or a converted copy in the user's cache folder."""
    shards = sorted(folder.glob(OLD_WEIGHTS))
    if not shards or any(folder.glob("*.safetensors")):
        return folder
    stamps = [(str(shard.resolve()), shard.stat().st_size, shard.stat().st_mtime) for shard in shards]
    target = user_cache_path("claimline") / "converted" / digest(stamps)[:16]
    if not target.is_dir():
        with replacing(target) as partial:
            _convert(folder, shards, partial)
    # A copy that an earlier release made lacks these.
    if not all((target / name).is_file() for name in pooling_files(target)):
        copy_pooling(folder, target)
    return target


def _convert(folder: Path, shards: list[Path], target: Path) -> None:
    import torch
    from safetensors.torch import save_file
    from transformers import AutoTokenizer

    copy_model(folder, target)
    AutoTokenizer.from_pretrained(folder, local_files_only=True).save_pretrained(target)
    places: dict[str, str] = {}
    for number, shard in enumerate(shards):
        try:
            weights = torch.load(shard, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            raise InputError(f"{shard} is cut short, damaged, or holds more than weights. Fetch it again.") from None
        name = f"model-{number}.safetensors"
        save_file({key: value.contiguous().clone() for key, value in weights.items()}, target / name, {"format": "pt"})
        places |= dict.fromkeys(weights, name)
    (target / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": places}))
