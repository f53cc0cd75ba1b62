from typing import Literal

from pydantic import Field, PositiveFloat

from claimline.settings import Settings

Reads = Literal["arguments", "passages"]


class ArgumentSettings(Settings):
    claims: int | None = Field(None, ge=1)
    """Claims that the LLM argues during a run; null for all. `check` argues every claim."""
    refinements: int = Field(1, ge=0)
    """The most times that an argument is rewritten: T in MAGIC's Algorithm 1."""
    judge: Literal["nli", "llm"] = "nli"
    """Who gives feedback. MAGIC asks the LLM, but a small one approves of nearly everything."""
    temperature: float = Field(0.7, ge=0)
    max_tokens: int = Field(40, ge=8)
    evidence_characters: int = Field(700, ge=100)
    """How much of a document's most similar text the LLM reads."""


class CheckerSettings(Settings):
    reads: Reads = "arguments"
    """`arguments` needs the LLM to argue every claim; `passages` reads each document's retrieved sentences."""
    inverse_penalties: list[PositiveFloat] = Field([0.03, 0.3, 3.0], min_length=1)
    """Values of the logistic regression's C, among which validation chooses."""
