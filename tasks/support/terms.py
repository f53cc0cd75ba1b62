"""A stage's access to the terms of use."""

from claimline.corpora.support.corpus import corpus_named
from claimline.corpora.support.settings import TermsSettings
from claimline.tasks.support.stage import Stage


def may_read(stage: Stage, corpus: str) -> bool:
    return stage.settings(TermsSettings, "terms").allow(corpus, corpus_named(corpus))
