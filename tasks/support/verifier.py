"""A stage's access to the models that give a verdict."""

from claimline.inference.llm.interface import Llm
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.models.reader import Reader
from claimline.methods.detection.kinds import load_detector
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.reading.judge import Judge
from claimline.methods.reading.marker import Marker
from claimline.methods.reading.settings import PassageSettings
from claimline.methods.reading.verifier import Verifier
from claimline.tasks.support.llms import llm_of
from claimline.tasks.support.models import nli_folder, pretrained, runtime_for
from claimline.tasks.support.stage import Stage

_SECOND = "second_reader"


def verifier_of(stage: Stage) -> Verifier:
    runtime = runtime_for(stage, "test")
    return Verifier(
        Reader(pretrained(stage, "reader"), runtime),
        Encoder(pretrained(stage, "encoder"), runtime),
        Nli(nli_folder(stage), runtime),
        load_detector(stage.input("models/detector"), runtime),
        Marker.load(stage.input("models/judge")),
        Judge.load(stage.input("models/judge")),
        second_reader_of(stage),
        stage.settings(PassageSettings, "passages"),
        stage.settings(ShorteningSettings, "shorten"),
    )


def second_reader_of(stage: Stage) -> Llm | None:
    return None if stage.value(f"models.{_SECOND}") is None else llm_of(stage, _SECOND, runtime_for(stage, "test"))
