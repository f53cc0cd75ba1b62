from functools import partial

import pandas as pd

from claimline.inference.models.nli import Nli
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import shorten, words_in
from claimline.system.fingerprints import fingerprint
from claimline.tasks.support import gates
from claimline.tasks.support.models import by_runtime, nli_folder
from claimline.tasks.support.part_cache import PartCache
from claimline.tasks.support.rows import cases_by_view, read_sentence_parts, read_serving
from claimline.tasks.support.sentences import SENTENCES, sentence_table, writing_sentences
from claimline.tasks.support.stage import Stage
from claimline.text.sentences import MAX_WORDS

_SHORTENED = SENTENCES | {"words": "int64"}


def run(stage: Stage) -> None:
    settings = stage.settings(ShorteningSettings)
    limit = ("sentences", 1, 2) if settings.rule == "paper" else ("words", 1, max(settings.words, MAX_WORDS))
    kept = PartCache(fingerprint(__name__), settings.model_dump())
    with writing_sentences(stage, "data/shortened/sentences.parquet", _SHORTENED, gates.between(*limit)) as write:
        for runtime, claims in by_runtime(stage, read_serving(stage, "detector")):
            nli = Nli(nli_folder(stage), runtime)
            for part in read_sentence_parts(stage, claims, "data/evidence/sentences.parquet"):
                write(kept.table(partial(_shortened, part, nli, settings), part, nli.identity, runtime.arithmetic))


def _shortened(part: pd.DataFrame, nli: Nli, settings: ShorteningSettings) -> pd.DataFrame:
    rows = cases_by_view(part)
    cases = dict(zip(rows["id"].tolist(), shorten(rows["case"].tolist(), nli, settings), strict=True))
    table, words = sentence_table(cases), {claim_id: words_in(case.sentences) for claim_id, case in cases.items()}
    return table.assign(words=table["id"].map(words))
