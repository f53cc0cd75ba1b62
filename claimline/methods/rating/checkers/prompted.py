"""A language model as the checker: zero-shot, or tuned as MAGIC's seq2seq checker.

The ratings are lettered, and the five letters are scored. Reading a rating from generated text would take "half true"
for "true".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from claimline.inference.llm.chooser import Chooser
from claimline.inference.llm.interface import Llm, Prompt
from claimline.inference.models.tuning import save_tuned, tune
from claimline.labels import RATINGS
from claimline.methods.rating.checkers.briefs import Brief, Examples, Rated
from claimline.methods.rating.checkers.settings import CheckerSettings

_LETTERS = ("A", "B", "C", "D", "E")
_QUESTION = "How true is the claim? {}. Answer with one letter.".format(
    ", ".join(f"{letter}: {rating.replace('-', ' ')}" for letter, rating in zip(_LETTERS, RATINGS, strict=True))
)


@dataclass(frozen=True)
class PromptedChecker:
    model: Llm | Chooser

    def rate(self, briefs: Sequence[Brief]) -> list[Rated]:
        return list(map(Rated.likeliest, self.model.choose(list(map(_prompt, briefs)), _LETTERS, "rating")))


def train_seq2seq(base: Chooser, training: Examples, settings: CheckerSettings, folder: Path, name: str) -> list[float]:
    """Saves the whole model, or with LoRA the adapter alone."""
    torch.manual_seed(settings.seed)
    network = base.load_network(base.runtime.dtype if settings.lora_rank else torch.float32)
    if settings.lora_rank:
        from peft import LoraConfig, get_peft_model

        if base.runtime.device == "cuda":
            network.gradient_checkpointing_enable(gradient_checkpointing_kwargs={"use_reentrant": False})
        network = get_peft_model(network, LoraConfig(r=settings.lora_rank, lora_alpha=2 * settings.lora_rank))

    def loss_of(batch: list[tuple[Prompt, int, float]]) -> torch.Tensor:
        prompts, *targets = zip(*batch, strict=True)
        gold, weights = (torch.tensor(column, device=base.runtime.device) for column in targets)
        logits = base.option_logits(network, prompts, _LETTERS)
        return (torch.nn.functional.cross_entropy(logits, gold, reduction="none") * weights).mean()

    weights = training.weights(balanced=settings.balanced)
    examples = list(zip(map(_prompt, training.briefs), training.labels, weights, strict=True))
    losses = tune(base, network, examples, loss_of, settings, name=name)
    if settings.lora_rank:
        _save_adapter(network, folder)
    else:
        save_tuned(base, network, folder)
    return losses


def _save_adapter(network: torch.nn.Module, folder: Path) -> None:
    """Without the base model's path, and with its modules in order, so that equal weights give equal files."""
    config = network.peft_config["default"]
    network.base_model.model.name_or_path = network.base_model.model.config._name_or_path = ""
    config.base_model_name_or_path, config.target_modules = "", sorted(config.target_modules)
    network.save_pretrained(folder, save_embedding_layers=False)
    (folder / "README.md").unlink(missing_ok=True)


def _prompt(brief: Brief) -> Prompt:
    said = "".join("\n- " + statement.text.replace("\n", " ") for statement in brief.statements)
    return Prompt(f"Claim: {brief.claim}\n\nEvidence:{said or ' none'}\n\n{_QUESTION}")
