"""The path from claims and documents through the models: the same calls that the stages make."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from claimline.checking.manifest import Manifest
from claimline.errors import InputError
from claimline.inference.llm.backends import open_llm
from claimline.inference.llm.interface import Llm
from claimline.inference.llm.settings import LlmSettings, key_variable_of
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.models.reader import Reader
from claimline.inference.models.word_states import WordStates
from claimline.inference.runtime import Runtime
from claimline.methods.detection.detector import Detector
from claimline.methods.detection.kinds import load_detector
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.editing.correcting import Corrector, Trial
from claimline.methods.editing.parsing.backends import open_parser
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.settings import EditSettings
from claimline.methods.explaining.accounts import Account, accounts_of
from claimline.methods.rating.arguing import argue
from claimline.methods.rating.argument import Argument
from claimline.methods.rating.checkers.briefs import Checker
from claimline.methods.rating.checkers.kinds import CheckerKind
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.rating.settings import ArgumentSettings
from claimline.methods.reading.candidates import shortlist
from claimline.methods.reading.findings import Finding
from claimline.methods.reading.judge import Judge
from claimline.methods.reading.marker import Marker
from claimline.methods.reading.readings import Question
from claimline.methods.reading.settings import PassageSettings
from claimline.methods.reading.verifier import Verifier
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.settings import RetrievalSettings
from claimline.methods.spotting.spotter import Spotter
from claimline.records import Case, Document
from claimline.settings import Settings
from claimline.text.parses import Parser
from claimline.text.sentences import split_sentences

SECTIONS: dict[str, type[Settings]] = {
    "retrieve": RetrievalSettings,
    "argue": ArgumentSettings,
    "train_checker": CheckerSettings,
    "passages": PassageSettings,
    "shorten": ShorteningSettings,
    "edit": EditSettings,
}
"""Those of params.yaml that go into every bundle."""

_MOST_SENTENCES = 500


class Models:
    """The models of a bundle. None loads before it is used, so a component can go without the others' folders."""

    def __init__(self, folder: Path, manifest: Manifest, runtime: Runtime) -> None:
        self.folder, self.settings = folder, manifest.settings
        for section in SECTIONS.keys() & self.settings:
            SECTIONS[section](**self.settings[section])
        self.encoder = Encoder(folder / "encoder", runtime)
        self.nli = Nli(folder / "nli", runtime)
        self.llm, self._second_reader = (self._open_llm(role, manifest, runtime) for role in ("llm", "second_reader"))
        self._parser = self._open_parser(runtime)

    @cached_property
    def retriever(self) -> Retriever:
        return Retriever.load(self.folder / "retriever", self.encoder)

    @cached_property
    def detector(self) -> Detector:
        return load_detector(self.folder / "detector", self.encoder.runtime)

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(
            Reader(self.folder / "reader", self.encoder.runtime),
            self.encoder,
            self.nli,
            self.detector,
            Marker.load(self.folder / "judge"),
            Judge.load(self.folder / "judge"),
            self._second_reader,
            PassageSettings(**self.settings["passages"]),
            ShorteningSettings(**self.settings["shorten"]),
        )

    @cached_property
    def checker(self) -> Checker:
        settings = CheckerSettings(**self.settings["train_checker"])
        return CheckerKind(settings, self.encoder, lambda: self.folder / "checker_base").load(self.folder / "checker")

    @cached_property
    def corrector(self) -> Corrector:
        settings = EditSettings(**self.settings["edit"])
        return Corrector(self.folder / "editor", self.folder / "ranker", self.verifier, self._parser, settings)

    @cached_property
    def spotter(self) -> Spotter:
        return Spotter.load(self.folder / "spotter")

    @property
    def writer(self) -> Llm | None:
        """The LLM that writes a result's arguments, if one is named."""
        return self._second_reader or self.llm

    def checkers_arguments(self, cases: Sequence[Case]) -> list[list[Argument]]:
        return _kept(argue(cases, self.llm, self.nli, ArgumentSettings(**self.settings["argue"])))

    def written_arguments(self, cases: Sequence[Case]) -> list[list[Argument]]:
        settings = ArgumentSettings(**self.settings["argue"] | {"arguer": "llm"})
        return _kept(argue(cases, self.writer, self.nli, settings))

    def _open_parser(self, runtime: Runtime) -> Parser | None:
        """A model that needs AllenNLP finds out now whether it is installed."""
        if (tagger := self.settings.get("train_tagger")) is None:
            return None
        states = WordStates(self.folder / "encoder", runtime)
        return open_parser(self.folder / "tagger", TaggerSettings(**tagger), states)

    def _open_llm(self, role: str, manifest: Manifest, runtime: Runtime) -> Llm | None:
        """A model that calls a server finds out now whether it is there."""
        if role not in self.settings:
            return None
        settings, variable = LlmSettings(**self.settings[role]), f"CLAIMLINE_{role.upper()}_URL"
        if not settings.served:
            return open_llm("", settings, runtime, lambda: self.folder / role)
        try:
            settings = LlmSettings(**self.settings[role] | {"url": os.environ.get(variable) or settings.url})
        except ValueError:
            raise InputError(f"{variable} must be an address such as {settings.url}, with no password.") from None
        name = manifest.servers[role]["model"]
        return open_llm(name, settings, runtime, lambda: self.folder / role, key_variable_of(role))


class Batch:
    """Some claims on their way through the models. Each step is taken only if a field asks for it, and only once."""

    def __init__(self, models: Models, questions: Sequence[Question]) -> None:
        self.models, self._questions = models, questions

    @property
    def gives_verdicts(self) -> bool:
        """MAGIC's checker by itself does not."""
        return "passages" in self.models.settings

    @cached_property
    def findings(self) -> list[Finding]:
        return self.models.verifier.verify(self._questions)

    @cached_property
    def accounts(self) -> list[Account]:
        return accounts_of(self.findings, self.models.detector, self.models.verifier.reader)

    @property
    def answered(self) -> list[tuple[Question, Account]]:
        return list(zip(self._questions, self.accounts, strict=True))

    @cached_property
    def trials(self) -> list[list[Trial]]:
        return self.models.corrector.correct(self._questions, self.accounts)

    @cached_property
    def retrieved(self) -> list[Case]:
        claims, settings = (
            [each.claim for each in self._questions],
            RetrievalSettings(**self.models.settings["retrieve"]),
        )
        return self.models.retriever.retrieve(claims, list(map(_shortlisted, self._questions)), settings)

    @cached_property
    def checkers_arguments(self) -> list[list[Argument]]:
        return self.models.checkers_arguments(self.retrieved)


def _kept(argued: Sequence[Sequence[Argument]]) -> list[list[Argument]]:
    return [[argument for argument in of_claim if not argument.last.dropped] for of_claim in argued]


def _shortlisted(question: Question) -> Sequence[Document]:
    """Embedding every sentence of a book would take minutes."""
    sentences = [
        (number, text) for number, each in enumerate(question.documents) for text in split_sentences(each.text)
    ]
    if len(sentences) <= _MOST_SENTENCES:
        return question.documents
    kept = [sentences[at] for at in shortlist(question.claim, [text for _, text in sentences])]
    return [
        Document(each.source, "\n\n".join(text for place, text in kept if place == number))
        for number, each in enumerate(question.documents)
    ]
