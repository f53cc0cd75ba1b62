"""The loop that tunes a network, and resumes after a kill."""

import json
import math
import random
import time
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors.torch import load_file, save_file
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME

from claimline.errors import ClaimlineError
from claimline.inference.fast.integers import suits_integers
from claimline.inference.gpu_memory import Portions
from claimline.inference.models.model import Model
from claimline.inference.settings import TuningSettings
from claimline.inference.threads import in_parallel, partitioned, worker_count
from claimline.system.atomic_files import replacing
from claimline.system.digests import digest
from claimline.system.fingerprints import fingerprint
from claimline.system.progress import progress_bar

Example = TypeVar("Example")

CHECKPOINT_SECONDS = 120.0
_WARM_UP = 0.06
_BATCHES_SORTED_TOGETHER = 32


def tune(
    base: Model,
    network: Any,
    examples: Sequence[Example],
    loss_of: Callable[[list[Example]], torch.Tensor],
    settings: TuningSettings,
    *,
    name: str,
    parallel: bool = False,
) -> list[float]:
    """Tune the weights of `network` that require gradients. Returns the loss of each step.

    With `parallel`, two threads of a CPU call `loss_of` at once, so it may draw no random numbers. It is also left to
    narrow its own products where `tunes_in_integers` says so.
    """
    runtime = base.runtime
    batches = _batches(examples, settings)
    weights = {key: value for key, value in network.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), lr=settings.learning_rate, fused=True)
    code = fingerprint(loss_of.__module__)
    key = digest(base.identity, code, str(runtime.dtype), runtime.narrows_tuning, settings.model_dump(), examples)
    checkpoint = _Checkpoint(runtime.store and runtime.store / "checkpoints" / f"{name}.pt", key, weights, optimizer)
    losses = checkpoint.restore()
    portions = Portions()
    mixed = runtime.dtype is torch.bfloat16 and not (parallel and tunes_in_integers(base, network))

    def gradients(part: list[Example], of: int) -> float:
        with torch.autocast(runtime.device, torch.bfloat16, enabled=mixed):
            loss = loss_of(part) * (len(part) / of)
        loss.backward()
        return loss.item()

    def learn(parts: list[list[Example]]) -> float:
        optimizer.zero_grad()
        work = partial(gradients, of=sum(map(len, parts)))
        # Two gradients add up to the same in either order, so two threads do not make a run differ from the last.
        return sum(in_parallel(work, partitioned(parts[0], "cpu"), "cpu") if parallel else map(work, parts))

    network.train()
    with progress_bar(f"tuning the {name}", len(batches), done=len(losses), show=runtime.shows_progress) as bar:
        for step in range(len(losses), len(batches)):
            # Dropout and rate follow from the step alone, so a resumed run ends where an unbroken one would.
            torch.manual_seed(settings.seed + step)
            optimizer.param_groups[0]["lr"] = settings.learning_rate * _rate(step, len(batches))
            if not math.isfinite(loss := portions.fitted(learn, batches[step])):
                raise ClaimlineError(f"The {name} diverged at step {step + 1}. Lower its learning_rate in params.yaml.")
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            losses.append(loss)
            if len(losses) == len(batches) or checkpoint.is_due():
                checkpoint.save(losses, finished=len(losses) == len(batches))
            bar.update()
    network.eval()
    return losses


def tunes_in_integers(base: Model, network: Any) -> bool:
    """Such a product takes one core, so where a worker thread has more, PyTorch's own is faster."""
    a_core_each = torch.get_num_threads() == worker_count(base.runtime.device)
    return base.runtime.narrows_tuning and a_core_each and suits_integers(next(network.parameters()))


def save_tuned(base: Model, network: Any, folder: Path) -> None:
    """Half precision halves what DVC and the registry store. Every figure is measured on the saved weights."""
    network.half().save_pretrained(folder)
    if base.tokenizer.is_fast:
        # It would save the settings of its last call, and so differ after a run that found the tuning done.
        base.tokenizer.backend_tokenizer.no_truncation()
        base.tokenizer.backend_tokenizer.no_padding()
    base.tokenizer.save_pretrained(folder)
    frozen = {name for name, weight in network.named_parameters() if not weight.requires_grad}
    if frozen and (folder / SAFE_WEIGHTS_NAME).is_file():
        _set_apart(frozen, folder)


def _set_apart(frozen: set[str], folder: Path) -> None:
    """In a file of their own, frozen weights are the same in every version, and are stored once."""
    weights = load_file(folder / SAFE_WEIGHTS_NAME)
    places = {name: f"model-{'frozen' if name in frozen else 'tuned'}.safetensors" for name in sorted(weights)}
    for file in set(places.values()):
        save_file({name: weights[name] for name in places if places[name] == file}, folder / file, {"format": "pt"})
    del weights
    (folder / SAFE_WEIGHTS_INDEX_NAME).write_text(json.dumps({"metadata": {}, "weight_map": places}))
    (folder / SAFE_WEIGHTS_NAME).unlink()


def _rate(step: int, steps: int) -> float:
    return min((step + 1) / max(1, _WARM_UP * steps), (steps - step) / steps)


def _batches(examples: Sequence[Example], settings: TuningSettings) -> list[list[Example]]:
    """Shuffled batches, each of like length so that little of it is padding."""
    shuffler, size = random.Random(settings.seed), settings.batch_size
    batches = []
    for _ in range(settings.epochs):
        shuffled = shuffler.sample(examples, len(examples))
        epoch = []
        for start in range(0, len(shuffled), size * _BATCHES_SORTED_TOGETHER):
            group = sorted(shuffled[start : start + size * _BATCHES_SORTED_TOGETHER], key=lambda each: len(str(each)))
            epoch += [group[first : first + size] for first in range(0, len(group), size)]
        batches += shuffler.sample(epoch, len(epoch))
    return batches


class _Checkpoint:
    """One file a model. It is used only by a run with the same base model, code, settings and examples."""

    def __init__(self, path: Path | None, key: str, weights: dict[str, Any], optimizer: Any) -> None:
        self.path, self.key, self.weights, self.optimizer = path, key, weights, optimizer
        self.saved_at = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self.saved_at >= CHECKPOINT_SECONDS

    def restore(self) -> list[float]:
        if self.path is None or not _is_whole(self.path):
            return []
        state = torch.load(self.path, map_location="cpu")
        if state["key"] != self.key:
            return []
        for name, weight in self.weights.items():
            weight.data.copy_(state["weights"][name])
        if state["optimizer"]:
            self.optimizer.load_state_dict(state["optimizer"])
        return state["losses"]

    def save(self, losses: list[float], *, finished: bool) -> None:
        if self.path is not None:
            optimizer = None if finished else self.optimizer.state_dict()
            state = {"key": self.key, "weights": self.weights, "optimizer": optimizer, "losses": losses}
            with replacing(self.path) as unfinished, unfinished.open("wb") as file:
                torch.save(state, file)
        self.saved_at = time.monotonic()


def _is_whole(checkpoint: Path) -> bool:
    """PyTorch writes checksums, and does not read them."""
    try:
        with zipfile.ZipFile(checkpoint) as archive:
            return archive.testzip() is None
    except (OSError, zipfile.BadZipFile):
        return False
