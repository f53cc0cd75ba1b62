"""What the LLM is asked, and how its replies are read."""

import re

from claimline.inference.llm.interface import Prompt
from claimline.text.sentences import split_sentences

MAX_WORDS = 50
OPENING = "The evidence shows that"

_SENTENCE_TASK = "In one sentence, say what the evidence shows about the claim. Use only facts from the evidence."
_FREE_TASK = (
    f"In at most {MAX_WORDS} words, argue from this evidence alone how far the claim is true. "
    "If the evidence is unrelated to the claim, say so."
)
_UNRELATED = (
    r"(?:unrelated|irrelevant|(?:not|n['\u2019]t) (?:\w+ly )?(?:related?|relevant|pertain)"
    r"|(?:nothing|little) to do|\bno (?:bearing|relevance|relation))"
)
# Only when said of the claim and the evidence: "it is not related to vaccines" is an argument.
_CALLS_UNRELATED = re.compile(
    rf"{_UNRELATED} (?:to|with|on) (?:the|this) (?:\w+ )?(?:claim|evidence)\b"
    rf"|(?:^|\b(?:evidence|claim|document|article|text)\b(?! shows)[^.,;]{{0,40}}){_UNRELATED}(?:[.,;]| …|$)",
    re.IGNORECASE,
)
# A small model says what it has read, then draws a conclusion of its own invention.
_AFTERTHOUGHT = re.compile(r", (?:indicating|suggesting|making|stating|meaning|contradicting)\b")
_ENDED = re.compile(r"""[.!?]["'”)]*$""")


def generation(claim: str, evidence: str, form: str) -> Prompt:
    if form == "free":
        return Prompt(f"Claim: {claim}\n\nEvidence: {evidence}\n\n{_FREE_TASK}")
    return Prompt(f"Claim: {claim}\n\nEvidence: {evidence}\n\n{_SENTENCE_TASK}", OPENING)


def feedback(argument: str, evidence: str) -> Prompt:
    """Without the opening, a small model gives its reason first, and never gets to yes or no."""
    question = "Is the statement supported by the evidence? Answer yes or no, then give the reason."
    return Prompt(f"Evidence: {evidence}\n\nStatement: {argument}\n\n{question}", "Answer:")


def refinement(claim: str, evidence: str, complaint: str, attempt: int) -> Prompt:
    request = f"Claim: {claim}\n\nEvidence: {evidence}\n\nFeedback on your last answer: {complaint}"
    return Prompt(f"{request}\n\nWrite a better one. {_FREE_TASK}", attempt=attempt)


def narrow_refinement(claim: str, sentence: str, complaint: str, attempt: int) -> Prompt:
    """Asked the same again, a small model restates the claim again. So it gets an easier task."""
    task = f"Put the claim aside, and shorten this sentence of the evidence:\n{sentence}"
    return Prompt(
        f"Claim: {claim}\n\nFeedback on your last answer: {complaint}\n\n{task}", "Shortened sentence:", attempt
    )


def argument_in(reply: str, prompt: Prompt) -> str:
    """The whole sentences that fit, or an ellipsis where the first was cut. Blank if the reply holds no word."""
    if not any(map(str.isalnum, reply)):
        return ""
    first, *others = split_sentences(f"{OPENING} {reply.strip()}" if prompt.opening == OPENING else reply)
    if prompt.opening:
        others, clauses = [], _AFTERTHOUGHT.split(first)
        first = f"{clauses[0]}." if len(clauses) > 1 else first
    words = first.split()
    if len(words) > MAX_WORDS or not _ENDED.search(first):
        return f"{' '.join(words[:MAX_WORDS]).rstrip(',;:')} …"
    for sentence in others:
        if len(words) + len(sentence.split()) > MAX_WORDS or not _ENDED.search(sentence):
            break
        words += sentence.split()
    return " ".join(words)


def assertion_in(argument: str) -> str:
    return argument.removeprefix(OPENING).removesuffix("…").strip(" ,:")


def approves(reply: str) -> bool:
    return re.match(r"\W*yes\b", reply, re.IGNORECASE) is not None


def calls_unrelated(argument: str) -> bool:
    return _CALLS_UNRELATED.search(argument) is not None
