"""A stage's access to the parser."""

from claimline.inference.models.word_states import WordStates
from claimline.methods.editing.parsing.backends import open_parser
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.stage import Stage
from claimline.text.parses import Parser


def parser_of(stage: Stage) -> Parser:
    encoder = WordStates(pretrained(stage, "encoder"), runtime_for(stage, "test"))
    return open_parser(stage.input("models/tagger"), stage.settings(TaggerSettings, "train_tagger"), encoder)
