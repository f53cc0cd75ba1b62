from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch

from claimline.digests import digest
from claimline.errors import InputError
from claimline.inference.model import Model

_TOP_K = 20


class Prompt(NamedTuple):
    request: str
    opening: str = ""
    """The reply's first words. They keep a small model on the task."""
    attempt: int = 0
    """Another attempt draws another sample."""


class Llm(Model):
    """An instruction-tuned model, in this process."""

    loader = "AutoModelForCausalLM"

    def reply(
        self, prompts: Sequence[Prompt], *, max_tokens: int, temperature: float, label: str | None = None
    ) -> list[str]:
        """What follows each prompt's opening. A row's sample is seeded by its prompt, whatever shares its batch."""
        return self.runtime.map(
            partial(self._reply, max_tokens=max_tokens, temperature=temperature),
            prompts,
            identity=lambda: (self.identity, max_tokens, temperature),
            batch_characters=20_000,
            label=label,
        )

    def _reply(self, prompts: list[Prompt], *, max_tokens: int, temperature: float) -> list[str]:
        if not self.tokenizer.chat_template:
            raise InputError("models.llm has no chat template. Name an instruction-tuned model in params.yaml.")
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        inputs = self.tensors(list(map(self._chat, prompts)), padding_side="left", add_special_tokens=False)
        generated = self.network.generate(
            **inputs,
            max_new_tokens=max_tokens,
            do_sample=False,
            logits_processor=[_RowSampler(prompts, temperature)],
            pad_token_id=self.tokenizer.pad_token_id,
        )
        return self.tokenizer.batch_decode(generated[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    def _chat(self, prompt: Prompt) -> str:
        messages = [{"role": "user", "content": self.plain(prompt.request)}]
        return self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True) + prompt.opening


class _RowSampler:
    """Top-k sampling by the Gumbel-max trick, because `generate` has one random stream for a whole batch."""

    def __init__(self, prompts: list[Prompt], temperature: float) -> None:
        self.streams = [torch.Generator().manual_seed(int(digest(prompt)[:15], 16)) for prompt in prompts]
        self.temperature = temperature

    def __call__(self, _: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        best = scores.float().topk(_TOP_K)
        uniform = torch.stack([torch.rand(_TOP_K, generator=stream) for stream in self.streams]).clamp_min(1e-12)
        noisy = best.values - self.temperature * torch.log(-torch.log(uniform)).to(scores.device)
        return torch.full_like(scores, -torch.inf).scatter(1, best.indices, noisy.to(scores.dtype))
