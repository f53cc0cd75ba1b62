"""The editors that the half-truth paper compares with its own (appendix A.2)."""

import re
from collections.abc import Sequence

from claimline.inference.llm.interface import Llm, Prompt
from claimline.inference.models.infiller import Masked
from claimline.inference.models.model import Model

_KEPT_SHARE = 0.75
_MAX_TOKENS = 480
_NEW_TOKENS = 24
_REPLY_TOKENS = 64


class Continuer(Model):
    """GPT: reads the evidence and three quarters of the claim, and finishes the sentence."""

    loader = "AutoModelForCausalLM"

    def edit(self, pairs: Sequence[tuple[str, str]]) -> list[str]:
        """Of each (evidence, claim)."""
        return self.runtime.map(
            self._edit, pairs, identity=lambda: self.identity, batch_characters=6000, label="continuing"
        )

    def _edit(self, pairs: list[tuple[str, str]]) -> list[str]:
        starts = [" ".join((words := claim.split())[: max(1, int(_KEPT_SHARE * len(words)))]) for _, claim in pairs]
        self.tokenizer.pad_token = self.tokenizer.eos_token
        self.tokenizer.padding_side = self.tokenizer.truncation_side = "left"
        texts = [self.plain(f"{evidence}\n{start}") for (evidence, _), start in zip(pairs, starts, strict=True)]
        inputs = self.tensors(texts, truncation=True, max_length=_MAX_TOKENS)
        generated = self.network.generate(
            **inputs, max_new_tokens=_NEW_TOKENS, do_sample=False, pad_token_id=self.tokenizer.pad_token_id
        )
        endings = self.tokenizer.batch_decode(generated[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        return [start + re.split(r"(?<=[.!?])\s|\n", ending)[0] for start, ending in zip(starts, endings, strict=True)]


class MaskFiller(Model):
    """RoBERTa: reads the evidence and the masked claim, and puts its likeliest token in each gap."""

    loader = "AutoModelForMaskedLM"

    def edit(self, texts: Sequence[Masked]) -> list[str]:
        return self.runtime.map(
            self._edit, texts, identity=lambda: self.identity, batch_characters=4000, label="filling"
        )

    def _edit(self, texts: list[Masked]) -> list[str]:
        claims = [self.tokenizer.mask_token.join(map(self.plain, text.kept)) for text in texts]
        headers = [self.plain(text.header) for text in texts]
        inputs = self.tensors(headers, claims, truncation="only_first", max_length=_MAX_TOKENS)
        best, gaps = self.network(**inputs).logits.argmax(-1), inputs["input_ids"] == self.tokenizer.mask_token_id
        return [
            text.filled([self.tokenizer.decode([token]).strip() for token in best[row, gaps[row]].tolist()])
            for row, text in enumerate(texts)
        ]


def instructed_edits(pairs: Sequence[tuple[str, str]], llm: Llm) -> list[str | None]:
    task = "Change as few words of the claim as you can, so that the evidence supports it. Write only the new claim."
    prompts = [Prompt(f"Claim: {claim}\n\nEvidence: {evidence}\n\n{task}", "New claim:") for evidence, claim in pairs]
    replies = llm.reply(prompts, max_tokens=_REPLY_TOKENS, temperature=0, label="asking for edits")
    return [reply.strip().partition("\n")[0].strip('" ') or None for reply in replies]
