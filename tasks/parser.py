"""A stage's access to the parser."""

from claimline.inference.word_states import WordStates
from claimline.parsing.backends import open_parser
from claimline.parsing.parse import Parser
from claimline.parsing.settings import TaggerSettings
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.stage import Stage


def parser_of(stage: Stage) -> Parser:
    encoder = WordStates(pretrained(stage, "encoder"), runtime_for(stage, "test"))
    return open_parser(stage.input("models/tagger"), stage.settings(TaggerSettings, "train_tagger"), encoder)
