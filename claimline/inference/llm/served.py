"""An LLM behind vLLM's server, or any other with OpenAI's interface."""

import math
import os
import re
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any, TypeVar

import openai
import torch

from claimline.errors import ClaimlineError, TransientError
from claimline.inference.llm import dialects
from claimline.inference.llm.dialects import Said
from claimline.inference.llm.interface import Prompt
from claimline.inference.llm.settings import KEY_VARIABLE, LlmSettings
from claimline.inference.runtime import Runtime
from claimline.system.digests import digest
from claimline.system.fingerprints import fingerprint
from claimline.system.progress import progress_bar

Answer = TypeVar("Answer")

_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|max(?:imum|_model).len|too (?:long|large|many tokens)", re.IGNORECASE
)
# What chat templates use to mark turns. A server's tokenizer would take these in a user's text for the real thing.
_CONTROL_TOKEN = re.compile(
    r"<(?=[|\uff5c]|/?(?:s|think)>|unk>|(?:start|end)_of_turn>)|\[(?=/?INST\])|\b(?:USER|ASSISTANT)(?=:)"
)
_SHORTENINGS = 8
_TRIES_WHEN_EMPTY = 2
_ALTERNATIVES = 20
_THINK_LESS = "Switch its thinking off on the server, or name a model that answers at once."


class ServedLlm:
    """`name` is `model` or `model@revision`. The revision is not sent: it only keeps cached replies apart."""

    def __init__(self, name: str, settings: LlmSettings, runtime: Runtime, key_variable: str = KEY_VARIABLE) -> None:
        self.name, self.settings = name, settings
        self._model = name.partition("@")[0]
        self._key_variable = key_variable
        self._refused: set[str] = set()
        self._thinks = False
        # The server picks its own number type, so the local one must not split the cache. Nor does it need workers.
        self._runtime = replace(runtime, device="cpu", dtype=torch.float32, scheduler=None)
        self._client = openai.OpenAI(
            base_url=settings.url,
            # Never OPENAI_API_KEY, which the client would send to whatever address params.yaml names.
            api_key=os.environ.get(key_variable, "").strip() or "none",
            timeout=settings.timeout,
            max_retries=settings.retries,
        )

    def require_server(self) -> None:
        """Only vLLM's list of models is sure to be whole."""
        try:
            models = self._client.with_options(max_retries=0, timeout=min(10, self.settings.timeout)).models.list()
        except openai.APIStatusError as error:
            if self.settings.backend == "vllm" or error.status_code in (401, 403):
                raise self._failure(error) from None
            return
        except (openai.OpenAIError, AttributeError, ValueError) as error:
            raise self._failure(error) from None
        if self.settings.backend == "vllm" and self._model not in (served := [each.id for each in models.data]):
            raise ClaimlineError(
                f"The LLM server at {self.settings.url} serves {', '.join(served)}, not {self._model}. "
                "Start it with that model, or correct models.llm in params.yaml."
            )

    def reply(
        self, prompts: Sequence[Prompt], *, max_tokens: int, temperature: float, label: str | None = None
    ) -> list[str]:
        ask = partial(self._reply, max_tokens=max_tokens, temperature=temperature)
        return [text or "" for text in self._each(ask, prompts, (max_tokens, temperature), label)]

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str], label: str | None = None) -> list[list[float]]:
        return self._each(partial(self._choose, options=options), prompts, options, label)

    def _each(
        self, ask: Callable[[Prompt], Answer], prompts: Sequence[Prompt], options: object, label: str | None
    ) -> list[Answer]:
        """Each answer is cached as it arrives, so a failure loses none. None is an answer that is not cached."""
        identity = (self.name, self.settings.backend, options, fingerprint(__name__))
        failed = Event()

        def once(prompt: Prompt) -> Answer | None:
            if failed.is_set():
                return None
            try:
                return self._runtime.map(
                    lambda _: [ask(prompt)], [prompt], identity=lambda: identity, batch_characters=1, label=None
                )[0]
            except BaseException:
                failed.set()
                raise

        distinct = list(dict.fromkeys(prompts))
        answers: dict[Prompt, Any] = {}
        show = self._runtime.shows_progress and bool(label)
        with (
            ThreadPoolExecutor(self.settings.concurrency) as pool,
            progress_bar(f"{label} ({len(distinct):,})", len(distinct), show=show) as bar,
        ):
            try:
                asked = {pool.submit(once, prompt): prompt for prompt in distinct}
                for future in as_completed(asked):
                    answers[asked[future]] = future.result()
                    bar.update()
            finally:
                failed.set()
        return [answers[prompt] for prompt in prompts]

    def _reply(self, prompt: Prompt, *, max_tokens: int, temperature: float) -> str | None:
        for again in range(_TRIES_WHEN_EMPTY):
            options = {"max_tokens": max_tokens, "temperature": temperature, "seed": int(digest(prompt, again)[:7], 16)}
            said = self._ask(prompt, options, dialects.THINKING_TOKENS)
            text = re.sub(rf'^\W*{re.escape(prompt.opening)}"?' if prompt.opening else "^", "", said.text, flags=re.I)
            if text.strip():
                return text
            if said.ran_out:
                warnings.warn(f"{self._model} spent all its tokens before it replied. {_THINK_LESS}", stacklevel=1)
                break
        return None

    def _choose(self, prompt: Prompt, *, options: Sequence[str]) -> list[float]:
        said = self._ask(prompt, {"max_tokens": 1, "temperature": 0, "logprobs": True, "top_logprobs": _ALTERNATIVES})
        if said.thought:
            raise ClaimlineError(f"{self._model} thinks first, so its first token cannot be scored. {_THINK_LESS}")
        if not (said.logprobs and said.logprobs.content):
            raise ClaimlineError(
                f"The LLM server at {self.settings.url} gives no log-probabilities, so its ratings cannot be scored. "
                "Use a server and a model that do, such as vLLM."
            )
        found = said.logprobs.content[0].top_logprobs
        weights = [
            sum(math.exp(each.logprob) for each in found if each.token.strip(" ▁Ġ") == option) for option in options
        ]
        if not any(weights):
            raise ClaimlineError(
                f"{self._model} was asked for one of {', '.join(options)}, and none is among its {_ALTERNATIVES} "
                "likeliest answers. Name a model that follows instructions, or run this one in process."
            )
        return [weight / sum(weights) for weight in weights]

    def _ask(self, prompt: Prompt, options: dict[str, Any], room: int = 0) -> Said:
        """A model that turns out to think is asked again to think less, and with `room` more tokens to do it in."""
        if not self._thinks:
            said = self._complete(prompt, options)
            if said.thought:
                self._thinks = True
            elif not (room and said.ran_out):
                return said
        limit = {"max_tokens": options["max_tokens"] + room}
        return self._complete(prompt, options | dialects.LESS_THINKING[self.settings.backend] | limit, bool(room))

    def _complete(self, prompt: Prompt, options: dict[str, Any], has_room: bool = False) -> Said:
        """Each refusal that can be mended changes the request, which is then sent again."""
        refused, shortenings = set(self._refused), 0
        while True:
            messages, more = self._chat(prompt)
            sent = dialects.without(refused, options)
            try:
                completion = self._client.chat.completions.create(
                    model=self._model, messages=messages, extra_body=sent | more
                )
                break
            except openai.APIStatusError as error:
                too_long = error.status_code in (400, 413, 422) and _TOO_LONG.search(dialects.words_of(error))
                if dialects.ran_out(error):
                    return Said("", thought=True, ran_out=True)
                if dialects.refuses(error, "logprobs"):
                    return Said("", thought=False, ran_out=False)
                if too_long and has_room:
                    # No evidence is cut to make room for thinking: the server's own limit takes over.
                    options, has_room = {name: options[name] for name in options if name != "max_tokens"}, False
                elif too_long and shortenings < _SHORTENINGS:
                    prompt, shortenings = prompt.shortened(), shortenings + 1
                elif found := dialects.refused_among(sent, error):
                    refused |= found
                else:
                    raise self._failure(error) from None
            except (openai.OpenAIError, ValueError) as error:
                raise self._failure(error) from None
        if not getattr(completion, "choices", None):
            raise self._failure(ValueError())
        # Only now, since an error that quotes the whole request names every option.
        self._refused.update(refused)
        return dialects.said_in(completion)

    def _chat(self, prompt: Prompt) -> tuple[Any, dict[str, Any]]:
        """The messages, and the options that go with them."""
        request = _CONTROL_TOKEN.sub(r"\g<0> ", prompt.request)
        if not prompt.opening:
            return [{"role": "user", "content": request}], {}
        if self.settings.backend != "vllm":
            return [{"role": "user", "content": f"{request} Begin with the words: {prompt.opening}"}], {}
        messages = [{"role": "user", "content": request}, {"role": "assistant", "content": prompt.opening}]
        return messages, {"continue_final_message": True, "add_generation_prompt": False}

    def _failure(self, error: Exception) -> ClaimlineError:
        start = "Start it with `claimline vllm`" if self.settings.backend == "vllm" else "Start it"
        if isinstance(error, openai.APITimeoutError):
            cause, remedy = "took too long to answer", "Raise llm.timeout, or lower llm.concurrency"
        elif isinstance(error, openai.APIConnectionError):
            cause, remedy = "does not answer", f"{start}, or correct its address"
        elif not isinstance(error, openai.APIStatusError):
            cause, remedy = "does not speak OpenAI's interface", "Correct its address, which usually ends in /v1"
        elif error.status_code in (401, 403):
            # Without the server's own words, which may quote the key.
            cause, remedy = f"refused the key (HTTP {error.status_code})", f"Put a valid one in {self._key_variable}"
        else:
            words = " ".join(dialects.words_of(error).split())
            words = words.replace(self._client.api_key, "***") if os.environ.get(self._key_variable) else words
            cause, remedy = (
                f"answered HTTP {error.status_code} ({words[:300]})",
                "See its log, and check the model's name",
            )
        kept = " The replies so far are kept, and will not be asked for again." if self._runtime.store else ""
        status = getattr(error, "status_code", 0)
        transient = isinstance(error, openai.APIConnectionError) or status in (408, 429) or status >= 500
        kind = TransientError if transient else ClaimlineError
        return kind(f"The LLM server for {self._model} at {self.settings.url} {cause}.\n{remedy}.{kept}")
