from claimline import gates
from claimline.detection.settings import ShorteningSettings
from claimline.detection.shortening import shorten, words_in
from claimline.inference.nli import Nli
from claimline.records import Case
from claimline.tasks.models import nli_folder, runtime_for
from claimline.tasks.rows import read_cases, sentence_table, write_sentences
from claimline.tasks.stage import Stage
from claimline.text.sentences import MAX_WORDS


def run(stage: Stage) -> None:
    settings = stage.settings(ShorteningSettings)
    cases: dict[str, Case] = {}
    for split, rows in read_cases(stage, "data/evidence/sentences.parquet", "detector").groupby("split"):
        nli = Nli(nli_folder(stage), runtime_for(stage, split))
        cases.update(zip(rows["id"], shorten(list(rows["case"]), nli, settings), strict=True))
    table = sentence_table(cases)
    table["words"] = table["id"].map({own: words_in(case.sentences) for own, case in cases.items()})
    limit = ("sentences", 1, 2) if settings.rule == "paper" else ("words", 1, max(settings.words, MAX_WORDS))
    write_sentences(stage, "data/shortened/sentences.parquet", table, gates.between(*limit))
