from claimline import gates
from claimline.detection.settings import ShorteningSettings
from claimline.detection.shortening import shorten, words_in
from claimline.inference.nli import Nli
from claimline.tasks.models import by_runtime, nli_folder
from claimline.tasks.rows import read_case_parts, read_serving
from claimline.tasks.sentences import SENTENCES, sentence_table, writing_sentences
from claimline.tasks.stage import Stage
from claimline.text.sentences import MAX_WORDS

_SHORTENED = SENTENCES | {"words": "int64"}


def run(stage: Stage) -> None:
    settings = stage.settings(ShorteningSettings)
    limit = ("sentences", 1, 2) if settings.rule == "paper" else ("words", 1, max(settings.words, MAX_WORDS))
    with writing_sentences(stage, "data/shortened/sentences.parquet", _SHORTENED, gates.between(*limit)) as write:
        for runtime, claims in by_runtime(stage, read_serving(stage, "detector")):
            nli = Nli(nli_folder(stage), runtime)
            for rows in read_case_parts(stage, claims, "data/evidence/sentences.parquet"):
                cases = dict(zip(rows["id"].tolist(), shorten(rows["case"].tolist(), nli, settings), strict=True))
                table, words = sentence_table(cases), {own: words_in(case.sentences) for own, case in cases.items()}
                write(table.assign(words=table["id"].map(words)))
