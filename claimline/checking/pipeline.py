"""The path from claims and documents through the models: the same calls that the stages make."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from claimline.checking.manifest import Manifest
from claimline.errors import InputError
from claimline.inference.llm.backends import open_llm
from claimline.inference.llm.interface import Llm
from claimline.inference.llm.settings import URL_VARIABLE, LlmSettings
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.models.word_states import WordStates
from claimline.inference.runtime import Runtime
from claimline.methods.detection.detector import Detection, Detector
from claimline.methods.detection.kinds import load_detector
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import shorten
from claimline.methods.editing.correcting import Corrector
from claimline.methods.editing.parsing.backends import open_parser
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.settings import EditSettings
from claimline.methods.rating.arguing import argue
from claimline.methods.rating.argument import Argument
from claimline.methods.rating.checkers.briefs import Checker
from claimline.methods.rating.checkers.kinds import CheckerKind
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.rating.settings import ArgumentSettings
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.settings import RetrievalSettings
from claimline.records import Case, Document


class Models:
    """The models of a bundle. None loads before it is used, so a component can go without the others' folders."""

    def __init__(self, folder: Path, manifest: Manifest, runtime: Runtime) -> None:
        self.folder, self.settings = folder, manifest.settings
        self.encoder = Encoder(folder / "encoder", runtime)
        self.nli = Nli(folder / "nli", runtime)
        self.retriever = Retriever.load(folder / "retriever", self.encoder)
        self.llm = self._open_llm(manifest, runtime) if "llm" in self.settings else None
        self.corrector = self._open_corrector(runtime) if "edit" in self.settings else None

    @cached_property
    def detector(self) -> Detector:
        return load_detector(self.folder / "detector", self.encoder.runtime)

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


class Batch:
    """Some claims on their way through the models. Each step is taken only if a field asks for it, and only once."""

    def __init__(self, models: Models, claims: Sequence[str], documents: Sequence[Sequence[Document]]) -> None:
        self.models, self._claims, self._documents = models, claims, documents

    @cached_property
    def retrieved(self) -> list[Case]:
        settings = RetrievalSettings(**self.models.settings["retrieve"])
        return self.models.retriever.retrieve(self._claims, self._documents, settings)

    @cached_property
    def shortened(self) -> list[Case]:
        return shorten(self.retrieved, self.models.nli, self._shortening)

    @cached_property
    def detections(self) -> list[Detection]:
        return self.models.detector.detect_and_compare(self.shortened, self.retrieved, self._shortening)

    @cached_property
    def argued(self) -> list[Case]:
        """The checker by itself has only the retriever's word for what bears on a claim."""
        return self.bearing(self.retrieved) if "shorten" in self.models.settings else self.retrieved

    @cached_property
    def arguments(self) -> list[list[Argument]]:
        return self.arguments_on(self.argued)

    def arguments_on(self, cases: Sequence[Case]) -> list[list[Argument]]:
        settings = ArgumentSettings(**self.models.settings["argue"])
        argued = argue(cases, self.models.llm, self.models.nli, settings)
        return [[argument for argument in of_claim if not argument.last.dropped] for of_claim in argued]

    def bearing(self, cases: Sequence[Case]) -> list[Case]:
        """Without the evidence that the detector finds to have no bearing on its claim."""
        pairs = zip(cases, self.detections, strict=True)
        return [case if detection.bears else Case(case.claim, [], False) for case, detection in pairs]

    @property
    def _shortening(self) -> ShorteningSettings:
        return ShorteningSettings(**self.models.settings["shorten"])
