"""What went into each folder of the bundle, by the records that its training left."""

import json
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd

from claimline.corpora.support.catalogue import CORPORA, SAMPLE_FOLDER
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.corpora.support.completeness import STAND_IN
from claimline.registry.terms import LESSONS, SAMPLE, Ingredient, corpus_terms, model_terms
from claimline.tasks.support.stage import Stage

_CLAIM = ["corpus", "corpus_title", "key", "split", "listed", "for_checker", "for_detector"]


def ingredients_of(stage: Stage, pretrained: Mapping[str, str]) -> dict[str, set[Ingredient]]:
    """`pretrained` names the model in each folder that no stage trained."""
    claims = stage.read("data/topics/claims.parquet", _CLAIM).query("split != 'test'")
    corrected = stage.read("data/corrected/claims.parquet", ["corpus", "teaches"])
    invented = {
        name for name, folder in stage.value("sources").items() if PurePath(folder).is_relative_to(SAMPLE_FOLDER)
    }
    invented |= set(claims.loc[claims["corpus_title"] == STAND_IN, "corpus"])
    invented |= {"ewt_propbank"} if stage.read("models/tagger/scores.parquet")["stand_in"].any() else set()
    invented |= {"checkthat24"} if _record(stage, "spotter")["metrics"]["stand_in"] else set()

    def made_from(part: str, corpora: Iterable[str]) -> set[Ingredient]:
        bases = _record(stage, part)["parameters"]["base_model"].split(", ")
        published = {*CORPORA, INCOMING_CORPUS}
        data = (
            SAMPLE if name in invented else corpus_terms(name) if name in published else LESSONS for name in corpora
        )
        return {*data, *map(model_terms, bases)}

    def learned(part: str, serving: str) -> set[Ingredient]:
        keys = stage.read(f"models/{part}/trained_on.parquet")["key"]
        return made_from(part, _corpora(claims[claims[f"for_{serving}"] & claims["key"].isin(keys)]))

    found = {folder: {model_terms(name)} for folder, name in pretrained.items()}
    if stage.input("models/nli/training.json").is_file():
        found["nli"] = made_from("nli", ["nli"])
    # The retriever chose the sentences that the checker and the detector learned from.
    found["retriever"] = learned("retriever", "checker")
    found |= {part: learned(part, part) | found["retriever"] for part in ("checker", "detector")}
    found["judge"] = made_from("judge", set(stage.read("models/judge/left_out.parquet")["corpus"]))
    found["tagger"] = made_from("tagger", ["ewt_propbank"] * (_record(stage, "tagger")["rows"] > 0))
    for part in ("editor", "ranker"):
        found[part] = made_from(part, set(corrected.loc[corrected["teaches"] == part, "corpus"]))
    # The tagger marked the editor's pairs.
    found["editor"] |= made_from("editor", ["paraphrases"]) | found["tagger"]
    found["spotter"] = made_from("spotter", ["checkthat24"])
    return found


def _corpora(claims: pd.DataFrame) -> set[str]:
    return {*claims["corpus"], *["xclaimcheck"] * bool(claims["listed"].any())}


def _record(stage: Stage, part: str) -> dict[str, Any]:
    return json.loads(stage.input(f"models/{part}/training.json").read_bytes())
