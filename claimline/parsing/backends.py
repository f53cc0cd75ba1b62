from pathlib import Path

from claimline.inference.word_states import WordStates
from claimline.parsing.allennlp import AllenNlp
from claimline.parsing.parse import Parser
from claimline.parsing.settings import TaggerSettings
from claimline.parsing.tagger import Tagger


def open_parser(folder: Path, settings: TaggerSettings, encoder: WordStates) -> Parser:
    if settings.backend == "allennlp":
        return AllenNlp(folder, encoder.runtime, settings.timeout)
    return Tagger(folder, encoder)
