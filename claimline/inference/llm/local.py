from collections.abc import Sequence
from functools import cached_property, partial

import torch

from claimline.errors import InputError
from claimline.inference.fast.decoding import Pick, continuations, decodes_plainly
from claimline.inference.fast.llama import Llama
from claimline.inference.llm.chooser import Chooser
from claimline.inference.llm.interface import Prompt
from claimline.system.digests import digest

_TOP_K = 20


class LocalLlm(Chooser):
    """An instruction-tuned model, in this process."""

    @cached_property
    def llama(self) -> Llama | None:
        """Dropped if Transformers has to write the replies, so that the weights are held once."""
        fast = super().llama
        return fast if fast and decodes_plainly(fast.generation_config) else None

    def reply(
        self, prompts: Sequence[Prompt], *, max_tokens: int, temperature: float, label: str | None = None
    ) -> list[str]:
        return self.runtime.map(
            partial(self._reply, max_tokens=max_tokens, temperature=temperature),
            prompts,
            identity=lambda: (self.identity, max_tokens, temperature),
            batch_characters=32_000,
            label=label,
        )

    def continued(self, prompts: Sequence[Prompt], pick: Pick, max_tokens: int) -> list[list[int]]:
        """The tokens that `pick` chooses after each prompt of one batch."""
        if self.config.is_encoder_decoder:
            raise InputError("models.llm is an encoder-decoder. Name an instruction-tuned causal model in params.yaml.")
        if self.llama:
            return continuations(self.llama, self.tokens(prompts, reply_tokens=max_tokens), pick, max_tokens)

        def only_the_picked(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            picked = torch.tensor(pick(list(range(len(prompts))), scores), device=scores.device)
            return torch.full_like(scores, -torch.inf).scatter(1, picked[:, None], 0)

        inputs = self.inputs(prompts, reply_tokens=max_tokens)
        generated = self.network.generate(
            **inputs,
            max_new_tokens=max_tokens,
            do_sample=False,
            logits_processor=[only_the_picked],
            pad_token_id=self.tokenizer.pad_token_id,
            cache_implementation="static",
            disable_compile=True,
        )
        return generated[:, inputs["input_ids"].shape[1] :].tolist()

    def _reply(self, prompts: list[Prompt], *, max_tokens: int, temperature: float) -> list[str]:
        written = self.continued(prompts, _RowSampler(prompts, temperature), max_tokens)
        return self.tokenizer.batch_decode(written, skip_special_tokens=True)


class _RowSampler:
    """Top-k sampling by the Gumbel-max trick, with a random stream for each prompt and not one for the batch."""

    def __init__(self, prompts: list[Prompt], temperature: float) -> None:
        self.streams = [torch.Generator().manual_seed(int(digest(prompt)[:15], 16)) for prompt in prompts]
        self.temperature = temperature

    def __call__(self, indices: list[int], logits: torch.Tensor) -> list[int]:
        best = logits.float().topk(_TOP_K)
        uniform = torch.stack([torch.rand(_TOP_K, generator=self.streams[index]) for index in indices]).clamp_min(1e-12)
        noisy = best.values - self.temperature * torch.log(-torch.log(uniform)).to(logits.device)
        return best.indices.gather(1, noisy.argmax(1, keepdim=True)).flatten().tolist()
