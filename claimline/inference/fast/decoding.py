"""From logits to continuations, a token at a time."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from claimline.inference.fast.llama import Llama

Pick = Callable[[list[int], torch.Tensor], list[int]]
"""Takes the indices of the unfinished prompts and their logits, and gives a token for each."""

# The pick stands in for the options of sampling.
_HARMLESS = {"do_sample", "temperature", "top_k", "top_p", "max_length", "max_new_tokens", "use_cache"}


def decodes_plainly(generation_config: Any) -> bool:
    """False if the model asks for more than `continuations` does, such as a penalty on repetition."""
    asked = {name for name, value in generation_config.to_diff_dict().items() if value}
    return all(name.endswith(("_token_id", "_version")) or name.startswith("_") for name in asked - _HARMLESS)


def continuations(llama: Llama, prompts: Sequence[Sequence[int]], pick: Pick, max_tokens: int) -> list[list[int]]:
    """Each includes the token that ended it. A finished row leaves the batch."""
    ends = llama.generation_config.eos_token_id
    ends = ends if isinstance(ends, list) else [ends]
    written: list[list[int]] = [[] for _ in prompts]
    memory, logits = llama.read(prompts, max_tokens - 1)
    while True:
        for index, token in zip(memory.prompts, pick(memory.prompts, logits), strict=True):
            written[index].append(token)
        if len(written[memory.prompts[0]]) >= max_tokens:
            return written
        for row in reversed(range(len(memory.prompts))):
            if written[memory.prompts[row]][-1] in ends:
                memory.drop(row)
        if not memory.prompts:
            return written
        logits = llama.step(memory, torch.tensor([written[index][-1] for index in memory.prompts]))
