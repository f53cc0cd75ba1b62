"""Where servers with OpenAI's interface differ: the options that they refuse, and how a model's thinking shows."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import openai

THINKING_TOKENS = 8192
"""Thinking counts towards a reply's limit, so a model that thinks gets so many more."""
LESS_THINKING: dict[str, dict[str, Any]] = {
    "openai": {"reasoning_effort": "low"},
    "vllm": {"chat_template_kwargs": {"enable_thinking": False}},
}

_DISPENSABLE = ("max_tokens", "seed", "temperature", "reasoning_effort", "chat_template_kwargs")
_REFUSAL = re.compile(
    r"unsupported|not support|unknown|unrecognized|extra_forbidden|not (?:permitted|allowed)|deprecated", re.IGNORECASE
)
_OUT_OF_TOKENS = "model output limit was reached"
# A chat template may open the thought itself, so that the reply only closes it.
_THOUGHT = re.compile(r"\A(?:.*?</think>\s*|\s*<think>.*)", re.DOTALL)


class Said(NamedTuple):
    text: str
    """Without the thinking."""
    thought: bool
    ran_out: bool
    """The limit was reached before a word of the reply."""
    logprobs: Any = None


def said_in(completion: Any) -> Said:
    choice = completion.choices[0]
    whole = choice.message.content or ""
    text = _THOUGHT.sub("", whole)
    counted = getattr(getattr(completion.usage, "completion_tokens_details", None), "reasoning_tokens", 0)
    shown = any(str(getattr(choice.message, name, None) or "").strip() for name in ("reasoning", "reasoning_content"))
    ran_out = choice.finish_reason == "length" and not text.strip()
    return Said(text, bool(counted) or shown or text != whole, ran_out, choice.logprobs)


def words_of(error: openai.APIStatusError) -> str:
    """The client's own message leaves out a body that is not shaped as OpenAI's."""
    return str((error.body.get("message") if isinstance(error.body, dict) else None) or error.body or "")


def ran_out(error: openai.APIStatusError) -> bool:
    """OpenAI reports some replies that were all thinking as a bad request."""
    return _OUT_OF_TOKENS in words_of(error)


def refuses(error: openai.APIStatusError, option: str) -> bool:
    named = error.param == option if error.param else re.search(rf"\b{option}\b", words_of(error))
    return error.status_code in (400, 403, 422) and bool(named and _REFUSAL.search(words_of(error)))


def refused_among(options: Collection[str], error: openai.APIStatusError) -> set[str]:
    return {name for name in _DISPENSABLE if name in options and refuses(error, name)}


def without(refused: Collection[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """The limit goes by its newer name only where the older is refused, since other servers ignore the newer."""
    kept = {name: value for name, value in options.items() if name not in refused}
    if "max_tokens" in refused and "max_tokens" in options:
        kept["max_completion_tokens"] = options["max_tokens"]
    return kept
