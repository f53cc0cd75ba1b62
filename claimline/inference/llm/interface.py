"""The interface of the two LLM back ends."""

import json
from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Prompt(NamedTuple):
    request: str
    opening: str = ""
    """The reply's first words. They keep a small model on the task."""
    attempt: int = 0
    """Another attempt draws another sample."""

    def shortened(self) -> "Prompt":
        """Without the middle third of the request. The claim stands at its start, and the task at its end."""
        third = len(self.request) // 3
        return self._replace(request=f"{self.request[:third]} … {self.request[-third:]}")


def in_quotes(text: str) -> str:
    """A user's text for a prompt. No quotation mark or line break in it can end the quotation."""
    return json.dumps(text, ensure_ascii=False)


class Llm(Protocol):
    def reply(
        self, prompts: Sequence[Prompt], *, max_tokens: int, temperature: float, label: str | None = None
    ) -> list[str]:
        """What follows each prompt's opening, which may be nothing. A row's sample is seeded by its prompt."""

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str], label: str | None = None) -> list[list[float]]:
        """The probability that the reply starts with each option, among them. An option is one token."""
