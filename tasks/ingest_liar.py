import sys

from claimline.sources.completeness import liar_shortfalls
from claimline.sources.liar import read_liar
from claimline.sources.settings import IngestSettings
from claimline.tasks.corpora import write_corpus
from claimline.tasks.stage import Stage


def run(stage: Stage) -> None:
    corpus = read_liar(stage.source("liar_plus"), stage.settings(IngestSettings, "ingest").ratings)
    # No leak gates: the evidence of LIAR-PLUS is the fact-checker's own text.
    write_corpus(stage, "data/liar", [corpus])
    for shortfall in liar_shortfalls((claim.split for claim in corpus.claims), stage.value("profile")):
        print(f"Warning: {shortfall}", file=sys.stderr)
