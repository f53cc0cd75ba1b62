from typing import Literal

from pydantic import Field

from claimline.settings import Settings


class ArgumentSettings(Settings):
    arguer: Literal["llm", "extractive"] = "llm"
    """`llm` writes MAGIC's arguments. `extractive` quotes each document's retrieved sentences, with their stance."""
    documents: int | None = Field(None, ge=1)
    """Documents argued for a claim, the most similar first; null for all."""
    evidence_characters: int = Field(700, ge=100)
    """How much of a document's most similar text an argument draws on."""
    stances: int | None = Field(None, ge=0)
    """extractive: NLI gives the stance of this many of a claim's documents, the most similar first; null for all."""
    refinements: int = Field(10, ge=0)
    """llm: the most times that an argument is rewritten, T in MAGIC's Algorithm 1."""
    judge: Literal["nli", "llm"] = "nli"
    """llm: who gives feedback. MAGIC asks the LLM itself, which a small one does poorly."""
    aligned_from: float = Field(0.95, gt=0, lt=1)
    """llm: the probability of entailment from which the NLI judge finds an argument aligned."""
    form: Literal["sentence", "free"] = "sentence"
    """llm: one sentence that is begun for the model, which a small one needs, or up to 50 words of its own."""
    temperature: float = Field(0.3, ge=0, le=2)
    max_tokens: int = Field(36, ge=8, le=1024)
