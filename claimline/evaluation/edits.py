"""The table of edits, and its figures. `edited` is null where a system offered nothing."""

from typing import Any

import pandas as pd
from sacrebleu import sentence_bleu

from claimline.evaluation.bootstrap import Bootstrap, figure
from claimline.evaluation.sari import sari
from claimline.evaluation.settings import EvaluationSettings
from claimline.inference.models.nli import Nli
from claimline.methods.detection.detector import Detector
from claimline.methods.editing.differences import words
from claimline.records import Case, Sentence, Stance
from claimline.text.spelling import tidied

_FIRST = ["id", "system", "claim", "evidence", "edited"]


def control_edits(claims: pd.DataFrame) -> pd.DataFrame:
    texts = {"unedited": claims["claim"], "copied-evidence": claims["evidence"].where(claims["evidence"] != "")}
    return pd.concat(claims.assign(system=system, edited=edited) for system, edited in texts.items())


def judged_edits(edits: pd.DataFrame, detector: Detector, judge: Nli) -> pd.DataFrame:
    """Adds the detector's likeliest verdict on each edit, and whether the judge finds that the evidence entails it."""
    given = edits[edits["edited"].notna()]
    pairs = list(zip(given["evidence"], given["edited"], strict=True))
    found = detector.detect([Case(text, [Sentence(0, 0, "", evidence, 1)], True) for evidence, text in pairs])
    inferences = judge.infer([(tidied(evidence), tidied(text)) for evidence, text in pairs], "judging")
    supported = given.index[[each.stance is Stance.SUPPORTS for each in inferences]]
    table = edits.assign(
        judged=pd.Series([each.likeliest for each in found], given.index, "str"), supported=edits.index.isin(supported)
    )
    return table[list(dict.fromkeys([*_FIRST, *table.columns]))]


def editor_figures(edits: pd.DataFrame, settings: EvaluationSettings) -> dict[str, dict[str, Any]]:
    """By corpus, then by system."""
    return {
        str(corpus): {
            system: _figures(system_rows, settings) for system, system_rows in rows.groupby("system", sort=False)
        }
        for corpus, rows in edits.groupby("corpus", sort=False)
    }


def _figures(rows: pd.DataFrame, settings: EvaluationSettings) -> dict[str, Any]:
    """A claim without a correction counts as unedited, except in the figures that are `of_edits`."""
    bootstrap, given = Bootstrap(rows["id"], settings), rows[rows["edited"].notna()]
    pairs = zip(given["edited"], given["claim"], strict=True)
    values = {
        "edited": (rows, rows["edited"].notna()),
        "judged_true": (rows, rows["judged"] == "true"),
        "supported": (rows, rows["supported"]),
        "judged_true_of_edits": (given, given["judged"] == "true"),
        "supported_of_edits": (given, given["supported"]),
        "bleu_of_edits": (given, [sentence_bleu(tidied(text), [tidied(claim)]).score / 100 for text, claim in pairs]),
    }
    if rows["reference"].notna().all():
        texts = list(zip(rows["claim"], rows["edited"].fillna(rows["claim"]), rows["reference"], strict=True))
        values["sari"] = rows, [sari(*triple) for triple in texts]
        values["exact"] = rows, [words(edited) == words(reference) for _, edited, reference in texts]
    figures = {name: figure(bootstrap.mean(*arguments)) for name, arguments in values.items()}
    return {"claims": len(rows), "edits": len(given), **figures}
