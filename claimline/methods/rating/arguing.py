"""MAGIC's multi-argument generation with self-refinement (Kao and Yen, 2024, Algorithm 1)."""

from collections.abc import Sequence

from claimline.inference.llm.interface import Llm, Prompt
from claimline.inference.models.nli import Nli
from claimline.methods.rating import prompts
from claimline.methods.rating.argument import Argument, Round, to_argue
from claimline.methods.rating.extracting import extract
from claimline.methods.rating.judges import Judge, llm_judge, nli_judge
from claimline.methods.rating.settings import ArgumentSettings
from claimline.records import Case, most_similar

_SENTENCE_WORDS = 8
_NOTHING = "You wrote nothing."


def argue(cases: Sequence[Case], llm: Llm | None, nli: Nli, settings: ArgumentSettings) -> list[list[Argument]]:
    """One argument for each document that bears on its claim. The extractive arguer needs no LLM."""
    arguments = [to_argue(case, settings) for case in cases]
    if settings.arguer == "extractive":
        extract(arguments, nli, settings.stances)
    else:
        assert llm is not None
        judge = nli_judge(nli, settings.aligned_from) if settings.judge == "nli" else llm_judge(llm)
        refine([argument for of_case in arguments for argument in of_case], llm, judge, settings)
    return arguments


def refine(arguments: list[Argument], llm: Llm, judge: Judge, settings: ArgumentSettings) -> None:
    """Write each argument, and rewrite it until the judge finds it aligned. A round is one batch of the open ones."""
    for attempt in range(settings.refinements + 1):
        asked = [_prompt(argument, attempt, settings) for argument in arguments]
        label = f"refining, round {attempt}" if attempt else "arguing"
        replies = llm.reply(asked, max_tokens=settings.max_tokens, temperature=settings.temperature, label=label)
        texts = [prompts.argument_in(reply, prompt) for reply, prompt in zip(replies, asked, strict=True)]
        feedback = iter(judge([(text, each.evidence) for text, each in zip(texts, arguments, strict=True) if text]))
        for argument, text in zip(arguments, texts, strict=True):
            written = Round(text, *next(feedback), prompts.calls_unrelated(text)) if text else None
            argument.rounds.append(written or _after_silence(argument))
        arguments = [each for each in arguments if not (each.last.text and (each.last.aligned or each.last.dropped))]


def _after_silence(argument: Argument) -> Round:
    """An empty reply leaves the earlier text standing, if there is one."""
    earlier = argument.last.text if argument.rounds else ""
    return Round(earlier, _NOTHING, aligned=False, dropped=not earlier)


def _prompt(argument: Argument, attempt: int, settings: ArgumentSettings) -> Prompt:
    evidence = argument.evidence[: settings.evidence_characters]
    if not attempt:
        return prompts.generation(argument.claim, evidence, settings.form)
    if settings.form == "free":
        return prompts.refinement(argument.claim, evidence, argument.last.feedback, attempt)
    whole = [each for each in argument.excerpt if len(each.text.split()) >= _SENTENCE_WORDS] or argument.excerpt
    sentence = most_similar(whole, len(whole))[(attempt - 1) % len(whole)]
    return prompts.narrow_refinement(argument.claim, sentence.text, argument.last.feedback, attempt)
