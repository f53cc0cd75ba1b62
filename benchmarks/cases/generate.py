"""Arguments, written greedily. Agreement is the share of written tokens that float32 would pick after the same text."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path

import torch
import transformers

from benchmarks import llama_cpp, texts
from benchmarks.cases.setup import Setup
from benchmarks.contest import Case, Engine, Run, Timed, timed
from benchmarks.flops import decoder_flops
from claimline.config.params import PretrainedModels
from claimline.inference.fast.decoding import Pick
from claimline.inference.llm.interface import Prompt
from claimline.inference.llm.local import LocalLlm
from claimline.inference.models.hub import fetch
from claimline.methods.rating.settings import ArgumentSettings

PROMPTS = 32
_MAX_TOKENS = ArgumentSettings().max_tokens


class _Recording(LocalLlm):
    """Keeps the tokens behind each reply, which its text would not give back exactly."""

    def written(self, prompts: list[Prompt]) -> list[list[int]]:
        self.record: dict[Prompt, list[int]] = {}
        self.reply(prompts, max_tokens=_MAX_TOKENS, temperature=0)
        return [self.record[prompt] for prompt in prompts]

    def continued(self, prompts: Sequence[Prompt], pick: Pick, max_tokens: int) -> list[list[int]]:
        written = super().continued(prompts, pick, max_tokens)
        self.record.update(zip(prompts, written, strict=True))
        return written


def case(setup: Setup) -> Case:
    name = PretrainedModels().llm
    folder = fetch(name, "models.llm", Path())
    ours = _Recording(folder, setup.runtime)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
    asked = texts.prompts(setup.count(PROMPTS))
    tokens = dict(zip(asked, ours.tokens(asked, reply_tokens=_MAX_TOKENS), strict=True))
    items = sorted(tokens, key=lambda prompt: -len(tokens[prompt]))

    @torch.inference_mode()
    def generated(prompts: list[Prompt], batch_size: int) -> list[list[int]]:
        rows, end = [], network.generation_config.eos_token_id
        for start in range(0, len(prompts), batch_size):
            inputs = ours.inputs(prompts[start : start + batch_size], reply_tokens=_MAX_TOKENS)
            found = network.generate(
                **inputs,
                max_new_tokens=_MAX_TOKENS,
                do_sample=False,
                cache_implementation="static",
                disable_compile=True,
            )
            rows += found[:, inputs["input_ids"].shape[1] :].tolist()
        return [row[: row.index(end) + 1] if end in row else row for row in rows]

    def served(number_type: str, prompts: list[Prompt], slots: int) -> Timed:
        llama_cpp.program()
        if not (path := setup.scratch / f"{number_type}.gguf").is_file():
            setup.others.call("gguf", str(folder), str(path), number_type)
        return llama_cpp.complete(path, [tokens[prompt] for prompt in prompts], _MAX_TOKENS, slots)

    @cache
    @torch.inference_mode()
    def agreeing(prompt: Prompt, *reply: int) -> int:
        logits = network(torch.tensor([[*tokens[prompt], *reply[:-1]]]), logits_to_keep=len(reply)).logits[0]
        return int((logits.argmax(-1) == torch.tensor(reply)).sum())

    def agreement(replies: list[list[int]], reference: list[list[int]]) -> float:
        rows = zip(items, replies, reference, strict=True)
        same = sum(len(reply) if reply == known else agreeing(prompt, *reply) for prompt, reply, known in rows)
        return same / sum(map(len, replies))

    def flops(replies: list[list[int]]) -> int:
        lengths = [len(tokens[prompt]) + len(reply) - 1 for prompt, reply in zip(items, replies, strict=True)]
        return decoder_flops(network.config, lengths, sum(map(len, replies)))

    return Case(
        model=name,
        unit="replies",
        items=items,
        warm_up=items[-2:],
        ours=_held(lambda prompts, _: timed(ours.written, prompts)),
        peers={
            "transformers generate": _held(partial(timed, generated)),
            **{f"llama.cpp {number_type}": _held(partial(served, number_type)) for number_type in ("f16", "q8_0")},
        },
        batch_sizes=(4, 8, 16, 32),
        trial_items=8,
        rounds=2,
        agreement=agreement,
        flops=flops,
    )


def _held(run: Run) -> Engine:
    """These models are small, and agreement needs the float32 one to the end."""
    return lambda: nullcontext(run)
