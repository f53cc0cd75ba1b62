from collections.abc import Iterator
from functools import partial

import pandas as pd

from claimline.inference.models.nli import Nli
from claimline.inference.runtime import Runtime
from claimline.methods.rating.settings import ArgumentSettings
from claimline.system.fingerprints import fingerprint
from claimline.tasks.support.models import by_runtime, nli_folder
from claimline.tasks.support.part_cache import PartCache
from claimline.tasks.support.rounds import arguing, write_rounds
from claimline.tasks.support.rows import cases_by_view, read_sentence_parts, read_serving
from claimline.tasks.support.stage import Stage

_EVIDENCE = ("data/evidence/sentences.parquet", "data/evidence/by_domain.parquet")


def run(stage: Stage) -> None:
    settings, claims = stage.settings(ArgumentSettings), read_serving(stage, "checker")
    rounds = (part for runtime, rows in by_runtime(stage, claims) for part in _argued(stage, runtime, rows, settings))
    write_rounds(stage, "data/arguments/rounds.parquet", rounds, settings)


def _argued(stage: Stage, runtime: Runtime, claims: pd.DataFrame, settings: ArgumentSettings) -> Iterator[pd.DataFrame]:
    """Only quotations are kept by the part. Beside an LLM's time, the rest does not count."""
    nli = Nli(nli_folder(stage), runtime)
    rounds_of = arguing(stage, nli, settings)
    kept = PartCache(fingerprint(__name__), settings.model_dump(), nli.identity, runtime.arithmetic)

    def argued(part: pd.DataFrame) -> pd.DataFrame:
        return rounds_of(cases_by_view(part))

    for part in read_sentence_parts(stage, claims, *_EVIDENCE):
        yield kept.table(partial(argued, part), part) if settings.arguer == "extractive" else argued(part)
