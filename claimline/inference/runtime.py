"""Where models run, and the one function through which every call of a model on rows goes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import torch

from claimline.inference.cache import RowCache
from claimline.inference.devices import choose_device
from claimline.inference.fast.compiling import may_compile
from claimline.inference.fast.linear import instructions
from claimline.inference.gpu_memory import Portions
from claimline.inference.settings import RuntimeSettings
from claimline.system.digests import digest
from claimline.system.extras import require_extra
from claimline.system.progress import progress_bar

Item = TypeVar("Item", bound=Hashable)
Output = TypeVar("Output")


@dataclass(frozen=True)
class Runtime:
    device: str = "cpu"
    dtype: torch.dtype = torch.float32
    store: Path | None = None
    """Holds the cache and the checkpoints. Without one, nothing is written and no progress is shown."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then compute the batches."""
    narrows_tuning: bool = False
    """Whether tuning may multiply in 16 bits."""

    @classmethod
    def choose(
        cls, settings: RuntimeSettings, *, exact: bool, store: Path | None = None, scheduler: str | None = None
    ) -> "Runtime":
        device = choose_device(settings.device)
        narrows = settings.precision == "auto" and not exact
        dtype = torch.bfloat16 if narrows and _has_bfloat16(device) else torch.float32
        return cls(device, dtype, store, scheduler, narrows)

    def __reduce__(self) -> tuple[object, ...]:
        """A Dask worker takes the number type, and has a device of its own."""
        return _on_this_machine, (self.dtype,)

    @property
    def shows_progress(self) -> bool:
        return self.store is not None

    @property
    def weights_dtype(self) -> torch.dtype:
        """On a CPU, the kernels of `fast` narrow the weights themselves, and start from float32."""
        return self.dtype if self.device == "cuda" else torch.float32

    @property
    def arithmetic(self) -> tuple[object, ...]:
        """All that decides how a model's results are rounded."""
        kernels = (instructions(), may_compile()) if self.device == "cpu" else ()
        return self.device, str(self.weights_dtype), *kernels

    @property
    def batch_factor(self) -> int:
        """How many times a CPU's batch this device takes. Apple's GPU has no memory but the CPU's."""
        return 8 if self.device == "cuda" else 1

    def map(
        self,
        compute: Callable[[list[Item]], Sequence[Output]],
        items: Sequence[Item],
        *,
        identity: Callable[[], object],
        batch_characters: int,
        label: str | None,
    ) -> list[Output]:
        """Compute each distinct item once, in batches of like length, unless the cache has it under this identity."""
        done: dict[Item, Output] = {}
        keys: dict[Item, str] = {}
        if self._cache is not None and items:
            prefix = digest(identity(), *self.arithmetic)
            keys = {item: digest(prefix, item) for item in items}
            done = {item: found for item, key in keys.items() if (found := self._cache.get(key)) is not None}
        waiting = [item for item in dict.fromkeys(items) if item not in done]
        # Counted in characters, since time follows length and the batches come longest first.
        total = sum(map(_length, waiting))
        batches = list(_batches(waiting, batch_characters * self.batch_factor))
        with progress_bar(f"{label} ({len(waiting):,})", total, show=self.shows_progress and bool(label)) as bar:
            for batch, outputs in self._computed(compute, batches):
                done.update(zip(batch, outputs, strict=True))
                if self._cache is not None:
                    self._cache.update({keys[item]: done[item] for item in batch})
                bar.update(sum(map(_length, batch)))
        return [done[item] for item in items]

    def _computed(
        self, compute: Callable[[list[Item]], Sequence[Output]], batches: list[list[Item]]
    ) -> Iterator[tuple[list[Item], Sequence[Output]]]:
        if self.scheduler and batches:
            require_extra("dask")
            from claimline.inference.sharding import shard

            yield from shard(self.scheduler, compute, batches)
            return
        portions = Portions()
        for batch in batches:
            yield batch, portions.computed(compute, batch)

    @cached_property
    def _cache(self) -> RowCache | None:
        return RowCache(self.store / "cache") if self.store else None


def _on_this_machine(dtype: torch.dtype) -> Runtime:
    return Runtime(choose_device("auto"), dtype)


def _has_bfloat16(device: str) -> bool:
    """Emulated, it is several times slower than float32. Whether Apple's GPU has it depends on chip and system."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and "avx512_bf16" in instructions()


def _length(item: object) -> int:
    return len(str(item)) + 16


def _batches(items: list[Item], characters: int) -> Iterator[list[Item]]:
    ordered = sorted(items, key=_length, reverse=True)
    start = 0
    while start < len(ordered):
        size = max(1, characters // _length(ordered[start]))
        yield ordered[start : start + size]
        start += size
