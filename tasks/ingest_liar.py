import sys

from claimline.corpora.liar_plus import CORPUS, read_liar
from claimline.corpora.support.completeness import liar_shortfalls
from claimline.corpora.support.settings import IngestSettings
from claimline.tasks.support.corpora import write_corpus
from claimline.tasks.support.stage import Stage


def run(stage: Stage) -> None:
    corpus = read_liar(stage.source("liar_plus"), stage.settings(IngestSettings, "ingest").ratings)
    # No leak gates: the evidence of LIAR-PLUS is the fact-checker's own text.
    write_corpus(stage, "data/liar", [corpus], {"liar_plus": CORPUS})
    for shortfall in liar_shortfalls((claim.split for claim in corpus.claims), stage.value("profile")):
        print(f"Warning: {shortfall}", file=sys.stderr)
