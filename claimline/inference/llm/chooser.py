from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch

from claimline.errors import InputError
from claimline.inference.fast.llama import Llama, is_llama
from claimline.inference.llm.interface import Prompt
from claimline.inference.models.files import model_digest
from claimline.inference.models.model import Model
from claimline.inference.runtime import Runtime
from claimline.system.digests import digest

_LONGEST_CONTEXT = 4096


class Chooser(Model):
    """A causal or an encoder-decoder language model, which answers by the scores of its first token."""

    def __init__(self, folder: Path, runtime: Runtime, adapter: Path | None = None) -> None:
        super().__init__(folder, runtime)
        self.adapter = adapter

    @cached_property
    def identity(self) -> str:
        return digest(super().identity, self.adapter and model_digest(self.adapter))

    @cached_property
    def config(self) -> Any:
        return self._load("AutoConfig")

    @cached_property
    def llama(self) -> Llama | None:
        """The faster forward pass, where it applies. A GPU does better on a padded batch than on one row at a time."""
        applies = self.runtime.device == "cpu" and is_llama(self.config)
        return Llama(self.load_network(self.runtime.weights_dtype)) if applies else None

    def load_network(self, dtype: torch.dtype, **options: Any) -> Any:
        loader = "AutoModelForSeq2SeqLM" if self.config.is_encoder_decoder else "AutoModelForCausalLM"
        network = self._load(loader, dtype=dtype, **options)
        if self.adapter:
            from peft import PeftModel

            network = PeftModel.from_pretrained(network, str(self.adapter)).merge_and_unload()
        return network.to(self.runtime.device)

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str], label: str | None = None) -> list[list[float]]:
        return self.runtime.map(
            partial(self._choose, options=options),
            prompts,
            identity=lambda: (self.identity, options),
            batch_characters=8000,
            label=label,
        )

    def option_logits(self, network: Any, prompts: Sequence[Prompt], options: Sequence[str]) -> torch.Tensor:
        tokens = self._option_tokens(options)
        inputs = self.inputs(prompts, reply_tokens=1)
        if self.config.is_encoder_decoder:
            start = torch.full((len(prompts), 1), self.config.decoder_start_token_id, device=self.runtime.device)
            outputs = network(**inputs, decoder_input_ids=start, use_cache=False)
        else:
            positions = (inputs["attention_mask"].cumsum(1) - 1).clamp_min(0)
            outputs = network(**inputs, position_ids=positions, logits_to_keep=1, use_cache=False)
        return outputs.logits[:, -1, tokens].float()

    def inputs(self, prompts: Sequence[Prompt], *, reply_tokens: int) -> Any:
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        context = min(
            getattr(self.config, "max_position_embeddings", self.tokenizer.model_max_length), _LONGEST_CONTEXT
        )
        return self.tensors(
            [self._fitting(prompt, context - reply_tokens) for prompt in prompts],
            padding_side="right" if self.config.is_encoder_decoder else "left",
            add_special_tokens=not self.tokenizer.chat_template,
            return_token_type_ids=False,
        )

    def tokens(self, prompts: Sequence[Prompt], *, reply_tokens: int) -> list[list[int]]:
        """The inputs without their padding."""
        inputs = self.inputs(prompts, reply_tokens=reply_tokens)
        return [
            ids[real].tolist() for ids, real in zip(inputs["input_ids"], inputs["attention_mask"].bool(), strict=True)
        ]

    def _choose(self, prompts: list[Prompt], *, options: Sequence[str]) -> list[list[float]]:
        if self.llama is None:
            return self.option_logits(self.network, prompts, options).softmax(-1).tolist()
        tokens = self._option_tokens(options)
        memory, logits = self.llama.read(self.tokens(prompts, reply_tokens=1), room=0)
        return logits[torch.tensor(memory.prompts).argsort()[:, None], tokens].float().softmax(-1).tolist()

    def _option_tokens(self, options: Sequence[str]) -> list[int]:
        tokens = [self.tokenizer.encode(option, add_special_tokens=False)[-1] for option in options]
        if len(set(tokens)) < len(options):
            raise InputError(f"The model in {self.folder} cannot tell {', '.join(options)} apart. Name another.")
        return tokens

    def _fitting(self, prompt: Prompt, tokens: int) -> str:
        while len(self.tokenizer.encode(text := self._spelt(prompt))) > tokens:
            if len(prompt.request) < 100:
                raise InputError(f"The model in {self.folder} has no room for so long a reply. Lower max_tokens.")
            prompt = prompt.shortened()
        return text

    def _spelt(self, prompt: Prompt) -> str:
        request = self.plain(prompt.request)
        if not self.tokenizer.chat_template:
            return f"{request}\n\nAnswer: {prompt.opening}".rstrip()
        messages = [{"role": "user", "content": request}]
        # A model that can think would spend its few tokens on that. Other templates ignore the switch.
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        return self.tokenizer.apply_chat_template(messages, **options) + prompt.opening
