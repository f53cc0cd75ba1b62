"""The path from claims and documents to every field of a result: the same calls that the stages make."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from claimline.checking.manifest import Manifest
from claimline.checking.results import Argued, Evidence, Side
from claimline.errors import InputError
from claimline.inference.llm.backends import open_llm
from claimline.inference.llm.interface import Llm
from claimline.inference.llm.settings import URL_VARIABLE, LlmSettings
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.models.word_states import WordStates
from claimline.inference.runtime import Runtime
from claimline.methods.detection.detector import Detection, Detector
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import judge_sentences, shorten
from claimline.methods.editing.correcting import Corrector
from claimline.methods.editing.parsing.backends import open_parser
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.settings import EditSettings
from claimline.methods.rating.arguing import argue
from claimline.methods.rating.argument import Argument
from claimline.methods.rating.checkers.briefs import Brief, Checker
from claimline.methods.rating.checkers.kinds import CheckerKind
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.rating.settings import ArgumentSettings
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.settings import RetrievalSettings
from claimline.records import Case, Document


class Parts:
    """The models of a bundle. None loads before it is used, so a component can go without the others' folders."""

    def __init__(self, folder: Path, manifest: Manifest, runtime: Runtime) -> None:
        self.folder, self.settings = folder, manifest.settings
        self.encoder = Encoder(folder / "encoder", runtime)
        self.nli = Nli(folder / "nli", runtime)
        self.detector = Detector(folder / "detector", runtime)
        self.retriever = Retriever.load(folder / "retriever", self.encoder)
        self.llm = self._open_llm(manifest, runtime) if "llm" in self.settings else None
        self.corrector = self._open_corrector(runtime) if "edit" in self.settings else None

    @cached_property
    def checker(self) -> Checker:
        settings = CheckerSettings(**self.settings["train_checker"])
        return CheckerKind(settings, self.encoder, lambda: self.folder / "checker_base").load(self.folder / "checker")

    def _open_corrector(self, runtime: Runtime) -> Corrector:
        """A model that needs AllenNLP finds out now whether it is installed."""
        parser, tagger = None, self.settings.get("train_tagger")
        if tagger is not None:
            states = WordStates(self.folder / "encoder", runtime)
            parser = open_parser(self.folder / "tagger", TaggerSettings(**tagger), states)
        settings = EditSettings(**self.settings["edit"])
        return Corrector(self.folder / "editor", self.detector, self.nli, self.encoder, parser, settings)

    def _open_llm(self, manifest: Manifest, runtime: Runtime) -> Llm:
        """A model that calls a server finds out now whether it is there."""
        settings = LlmSettings(**self.settings["llm"])
        if not settings.served:
            return open_llm("", settings, runtime, lambda: self.folder / "llm")
        try:
            settings = LlmSettings(**self.settings["llm"] | {"url": os.environ.get(URL_VARIABLE) or settings.url})
        except ValueError:
            raise InputError(f"{URL_VARIABLE} must be an address such as {settings.url}, with no password.") from None
        return open_llm(manifest.servers["llm"]["model"], settings, runtime, lambda: self.folder / "llm")


class Findings:
    """One batch. Each public property is a field of the result, a value a claim, worked out only if asked for."""

    def __init__(self, parts: Parts, claims: Sequence[str], documents: Sequence[Sequence[Document]]) -> None:
        self._parts = parts
        self._cases = parts.retriever.retrieve(claims, documents, RetrievalSettings(**parts.settings["retrieve"]))

    @property
    def verdict(self) -> list[str]:
        return [detection.verdict for detection in self._detections]

    @property
    def probabilities(self) -> list[dict[str, float]]:
        return [{name: round(value, 4) for name, value in each.probabilities.items()} for each in self._detections]

    @property
    def needs_review(self) -> list[bool]:
        return [detection.needs_review for detection in self._detections]

    @property
    def disagreement(self) -> list[list[Side]]:
        return [
            [Side(source=source, verdict=verdict) for source, verdict in each.disagreement] for each in self._detections
        ]

    @property
    def evidence(self) -> list[list[Evidence]]:
        shown = self._bearing(self._shortened)
        return [
            [
                Evidence(text=each.sentence.text, source=each.sentence.source, stance=each.stance.value)
                for each in judged
            ]
            for judged in judge_sentences(shown, self._parts.nli)
        ]

    @property
    def arguments(self) -> list[list[Argued]]:
        return [
            [Argued(text=each.shown, source=each.nearest.source, aligned=each.last.aligned) for each in of_claim]
            for of_claim in self._arguments
        ]

    @property
    def rating(self) -> list[str | None]:
        briefs = [Brief.of(case.claim, of_claim) for case, of_claim in zip(self._cases, self._arguments, strict=True)]
        rated = self._parts.checker.rate(briefs)
        return [each.rating if case.bears else None for case, each in zip(self._argued, rated, strict=True)]

    @property
    def correction(self) -> list[str | None]:
        assert self._parts.corrector is not None
        return self._parts.corrector.correct(self._shortened, self.verdict)

    def _bearing(self, cases: list[Case]) -> list[Case]:
        pairs = zip(cases, self._detections, strict=True)
        return [case if detection.bears else Case(case.claim, [], False) for case, detection in pairs]

    @cached_property
    def _argued(self) -> list[Case]:
        """The checker by itself has only the retriever's word for what bears on a claim."""
        return self._bearing(self._cases) if "shorten" in self._parts.settings else self._cases

    @cached_property
    def _shortened(self) -> list[Case]:
        return shorten(self._cases, self._parts.nli, self._shortening)

    @property
    def _shortening(self) -> ShorteningSettings:
        return ShorteningSettings(**self._parts.settings["shorten"])

    @cached_property
    def _detections(self) -> list[Detection]:
        return self._parts.detector.detect_and_compare(self._shortened, self._cases, self._shortening)

    @cached_property
    def _arguments(self) -> list[list[Argument]]:
        parts = self._parts
        argued = argue(self._argued, parts.llm, parts.nli, ArgumentSettings(**parts.settings["argue"]))
        return [[argument for argument in of_claim if not argument.last.dropped] for of_claim in argued]
