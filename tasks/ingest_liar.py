import sys
from dataclasses import replace

from claimline.corpora.liar_plus import CORPUS, read_liar
from claimline.corpora.support.completeness import STAND_IN, liar_shortfalls
from claimline.corpora.support.settings import IngestSettings
from claimline.system.fingerprints import PACKAGE
from claimline.tasks.support.corpora import write_corpus
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.terms import may_read

_SAMPLE = PACKAGE / "resources/workspace/sample/liar_plus"


def run(stage: Stage) -> None:
    """Later stages need claims with the six ratings, so the sample's stand in where the terms rule these out."""
    is_real = may_read(stage, "liar_plus")
    folder, declared = (stage.source("liar_plus"), CORPUS) if is_real else (_SAMPLE, replace(CORPUS, title=STAND_IN))
    corpus = read_liar(folder, stage.settings(IngestSettings, "ingest").ratings)
    # No leak gates: the evidence of LIAR-PLUS is the fact-checker's own text.
    write_corpus(stage, "data/liar", [corpus], {"liar_plus": declared})
    for shortfall in liar_shortfalls((claim.split for claim in corpus.claims if is_real), stage.value("profile")):
        print(f"Warning: {shortfall}", file=sys.stderr)
