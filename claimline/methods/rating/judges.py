"""Feedback on whether an argument holds to its evidence. A judge never sees the claim."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from claimline.inference.llm.interface import Llm
from claimline.inference.models.nli import Inference, Nli
from claimline.methods.rating import prompts
from claimline.records import Stance

_FEEDBACK_TOKENS = 24
_FEWEST_WORDS = 4
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class Feedback(NamedTuple):
    text: str
    aligned: bool


Judge = Callable[[Sequence[tuple[str, str]]], list[Feedback]]
"""Takes (argument, evidence) pairs."""


def nli_judge(nli: Nli, aligned_from: float) -> Judge:
    def judge(pairs: Sequence[tuple[str, str]]) -> list[Feedback]:
        faults = [_plain_fault(*pair) for pair in pairs]
        found = iter(infer_support(nli, [pair for pair, fault in zip(pairs, faults, strict=True) if not fault]))
        return [Feedback(fault, False) if fault else _feedback(next(found), aligned_from) for fault in faults]

    return judge


def llm_judge(llm: Llm) -> Judge:
    def judge(pairs: Sequence[tuple[str, str]]) -> list[Feedback]:
        asked = [prompts.feedback(argument, evidence) for argument, evidence in pairs]
        replies = llm.reply(asked, max_tokens=_FEEDBACK_TOKENS, temperature=0, label="judging")
        return [Feedback(reply.strip() or "No feedback.", prompts.approves(reply)) for reply in replies]

    return judge


def infer_support(nli: Nli, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
    return nli.infer([(evidence, prompts.assertion_in(argument)) for argument, evidence in pairs], "judging")


def _plain_fault(argument: str, evidence: str) -> str | None:
    """What a small NLI model lets through."""
    if len(prompts.assertion_in(argument).split()) < _FEWEST_WORDS:
        return "It is not a whole statement."
    if set(_NUMBER.findall(argument.replace(",", ""))) - set(_NUMBER.findall(evidence.replace(",", ""))):
        return "It has a number that the evidence does not."
    return None


def _feedback(inference: Inference, aligned_from: float) -> Feedback:
    if inference.probabilities[Stance.SUPPORTS] >= aligned_from:
        return Feedback("The evidence supports it.", True)
    if inference.stance is Stance.REFUTES:
        return Feedback("It contradicts the evidence.", False)
    return Feedback("It says more than the evidence does.", False)
