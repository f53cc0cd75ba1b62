"""MAGIC's multi-argument generation with self-refinement (Kao and Yen, 2024, Algorithm 1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from claimline.arguments import prompts
from claimline.arguments.judges import Feedback, Judge, llm_judge, nli_judge
from claimline.arguments.settings import ArgumentSettings
from claimline.inference.llm import Llm, Prompt
from claimline.inference.nli import Nli
from claimline.records import Case, Sentence, joined, most_similar, passages


@dataclass
class Argument:
    claim: str
    document: int
    source: str
    evidence: str
    rounds: list[tuple[str, Feedback]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.rounds[-1][0]

    @property
    def aligned(self) -> bool:
        return self.rounds[-1][1].aligned

    @property
    def dropped(self) -> bool:
        return prompts.calls_evidence_unrelated(self.text)


def argue(cases: Sequence[Case], llm: Llm, nli: Nli, settings: ArgumentSettings) -> list[list[Argument]]:
    """One argument for each document that bears on its claim."""
    arguments = [
        [
            Argument(case.claim, passage[0].document, passage[0].source, excerpt(passage, settings.evidence_characters))
            for passage in (passages(case.sentences) if case.bears else [])
        ]
        for case in cases
    ]
    judge = nli_judge(nli) if settings.judge == "nli" else llm_judge(llm)
    refine([argument for own in arguments for argument in own], llm, judge, settings)
    return arguments


def refine(arguments: list[Argument], llm: Llm, judge: Judge, settings: ArgumentSettings) -> None:
    """Write each argument, and rewrite it until the judge finds it aligned. A round is one batch of the open ones."""
    for attempt in range(settings.refinements + 1):
        asked = [_prompt(argument, attempt) for argument in arguments]
        label = f"refining, round {attempt}" if attempt else "arguing"
        replies = llm.reply(asked, max_tokens=settings.max_tokens, temperature=settings.temperature, label=label)
        texts = list(map(prompts.argument_in, replies))
        feedback = judge([(text, argument.evidence) for text, argument in zip(texts, arguments, strict=True)])
        for argument, text, judged in zip(arguments, texts, feedback, strict=True):
            argument.rounds.append((text, judged))
        arguments = [argument for argument in arguments if not (argument.aligned or argument.dropped)]


def excerpt(passage: list[Sentence], characters: int) -> str:
    """The most similar sentences that fit, in reading order."""
    kept: list[Sentence] = []
    room = characters + 1
    for sentence in most_similar(passage, len(passage)):
        room -= len(sentence.text) + 1
        if kept and room < 0:
            break
        kept.append(sentence)
    return joined(kept)[:characters]


def _prompt(argument: Argument, attempt: int) -> Prompt:
    if not attempt:
        return prompts.generation(argument.claim, argument.evidence)
    return prompts.refinement(argument.claim, argument.evidence, argument.rounds[-1][1].text, attempt)
