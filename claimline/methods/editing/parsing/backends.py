from pathlib import Path

from claimline.inference.models.word_states import WordStates
from claimline.methods.editing.parsing.allennlp import AllenNlp
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.parsing.tagger import Tagger
from claimline.text.parses import Parser


def open_parser(folder: Path, settings: TaggerSettings, encoder: WordStates) -> Parser:
    if settings.backend == "allennlp":
        return AllenNlp(folder, encoder.runtime, settings.timeout)
    return Tagger(folder, encoder)
