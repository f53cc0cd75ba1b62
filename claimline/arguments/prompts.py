"""What the LLM is asked, and how its replies are read."""

import re

from claimline.inference.llm import Prompt
from claimline.text.sentences import split_sentences

OPENING = "The evidence shows that"

_TASK = "In one sentence, say what the evidence shows about the claim. Use only facts from the evidence."
_CALLS_UNRELATED = re.compile(
    r"\b(?:evidence|claim|document|it|this) (?:\w+ )?(?:is|are|seems) "
    r"(?:\w+ly )?(?:unrelated|irrelevant|not (?:\w+ly )?(?:related|relevant))\b",
    re.IGNORECASE,
)


def generation(claim: str, evidence: str) -> Prompt:
    return Prompt(f"Claim: {claim}\n\nEvidence: {evidence}\n\n{_TASK}", OPENING)


def feedback(argument: str, evidence: str) -> Prompt:
    question = "Does the evidence say what the statement says? Answer yes or no, then give the reason."
    return Prompt(f"Evidence: {evidence}\n\nStatement: {argument}\n\n{question}")


def refinement(claim: str, evidence: str, complaint: str, attempt: int) -> Prompt:
    request = f"Claim: {claim}\n\nFeedback on your last answer: {complaint}\n\nEvidence: {evidence}\n\n{_TASK}"
    return Prompt(request, OPENING, attempt)


def argument_in(reply: str) -> str:
    """The reply's first sentence, with an ellipsis if the token limit cut it."""
    first = split_sentences(f"{OPENING} {reply.strip()}")[0]
    return first if re.search(r"""[.!?]["'”)]*$""", first) else f"{first.rstrip(',;:')} …"


def assertion_in(argument: str) -> str:
    return argument.removeprefix(OPENING).removesuffix("…").strip(" ,:")


def approves(reply: str) -> bool:
    return re.match(r"\W*yes\b", reply, re.IGNORECASE) is not None


def calls_evidence_unrelated(argument: str) -> bool:
    return _CALLS_UNRELATED.search(argument) is not None
