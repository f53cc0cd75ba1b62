from collections.abc import Sequence
from functools import partial

import torch

from claimline.digests import digest
from claimline.errors import InputError
from claimline.inference.chooser import Chooser
from claimline.inference.llm import Prompt

_TOP_K = 20


class LocalLlm(Chooser):
    """An instruction-tuned model, in this process."""

    def reply(
        self, prompts: Sequence[Prompt], *, max_tokens: int, temperature: float, label: str | None = None
    ) -> list[str]:
        return self.runtime.map(
            partial(self._reply, max_tokens=max_tokens, temperature=temperature),
            prompts,
            identity=lambda: (self.identity, max_tokens, temperature),
            batch_characters=20_000,
            label=label,
        )

    def _reply(self, prompts: list[Prompt], *, max_tokens: int, temperature: float) -> list[str]:
        if self.config.is_encoder_decoder:
            raise InputError("models.llm is an encoder-decoder. Name an instruction-tuned causal model in params.yaml.")
        inputs = self.inputs(prompts, reply_tokens=max_tokens)
        generated = self.network.generate(
            **inputs,
            max_new_tokens=max_tokens,
            do_sample=False,
            logits_processor=[_RowSampler(prompts, temperature)],
            pad_token_id=self.tokenizer.pad_token_id,
            cache_implementation="static",
            disable_compile=True,
        )
        return self.tokenizer.batch_decode(generated[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)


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
