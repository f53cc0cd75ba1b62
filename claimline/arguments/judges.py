"""Feedback on whether an argument holds to its evidence. A judge never sees the claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from claimline.arguments import prompts
from claimline.inference.llm import Llm
from claimline.inference.nli import Nli
from claimline.records import Stance

_FEEDBACK_TOKENS = 32
_FEEDBACK = {
    Stance.SUPPORTS: "The evidence supports it.",
    Stance.NEUTRAL: "It says more than the evidence does. Keep to the evidence's own words.",
    Stance.REFUTES: "It contradicts the evidence. Keep to the evidence's own words.",
}


@dataclass(frozen=True)
class Feedback:
    text: str
    aligned: bool


Judge = Callable[[Sequence[tuple[str, str]]], list[Feedback]]
"""Takes (argument, evidence) pairs."""


def nli_judge(nli: Nli) -> Judge:
    def judge(pairs: Sequence[tuple[str, str]]) -> list[Feedback]:
        found = nli.infer([(evidence, prompts.assertion_in(argument)) for argument, evidence in pairs], "judging")
        return [Feedback(_FEEDBACK[each.stance], each.stance is Stance.SUPPORTS) for each in found]

    return judge


def llm_judge(llm: Llm) -> Judge:
    def judge(pairs: Sequence[tuple[str, str]]) -> list[Feedback]:
        asked = [prompts.feedback(argument, evidence) for argument, evidence in pairs]
        replies = llm.reply(asked, max_tokens=_FEEDBACK_TOKENS, temperature=0, label="judging")
        return [Feedback(reply.strip() or "No feedback.", prompts.approves(reply)) for reply in replies]

    return judge
