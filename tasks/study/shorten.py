"""LIAR-PLUS-PLUS, and both rules of shortening against PolitiHop's chosen sentences."""

from collections.abc import Sequence

import pandas as pd

from claimline.corpora.politihop import read_politihop
from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.evaluation.study.settings import ShorteningStudySettings
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.runtime import Runtime
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import shorten, words_in
from claimline.methods.retrieval.retrieval import Retriever
from claimline.records import Case, Sentence, joined
from claimline.tasks.support import gates
from claimline.tasks.support.models import by_runtime, nli_folder, pretrained, runtime_for
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage
from claimline.text.identity import claim_key
from claimline.text.sentences import split_sentences


def run(stage: Stage) -> None:
    texts = stage.read("data/liar/documents.parquet").set_index("id")["text"]
    claims = stage.read("data/liar/claims.parquet")[["id", "split", "claim", "source_rating", "verdict"]]
    claims["justification"] = claims["id"].map(texts).fillna("")
    parts = []
    for runtime, rows in by_runtime(stage, claims):
        found = _shortened(stage, runtime, list(rows["claim"]), list(map(split_sentences, rows["justification"])))
        parts.append(
            rows.assign(
                # The paper's order: the sentence that takes a side, then the neutral one.
                shortened_justification=[" ".join(each.text for each in case.sentences) for case in found["paper"]],
                context_justification=[joined(case.sentences) for case in found["context"]],
                sentences=[len(case.sentences) for case in found["paper"]],
            )
        )
    table = pd.concat(parts).sort_index()
    at_most_two = gates.between("sentences", 0, 2)
    stage.write("data/study/liar_plus_plus/claims.parquet", table, gates.unique("id"), at_most_two)
    _score_on_politihop(stage)


def _shortened(
    stage: Stage, runtime: Runtime, claims: Sequence[str], texts: Sequence[Sequence[str]]
) -> dict[str, list[Case]]:
    """By each rule, from every sentence."""
    encoder = Encoder(pretrained(stage, "encoder"), runtime)
    similarities = Retriever.load(stage.input(f"models/retriever/{ALL_DOMAINS}"), encoder).similarities(claims, texts)
    cases = [
        Case(
            claim,
            [Sentence(0, at, "", *each) for at, each in enumerate(zip(sentences, row.tolist(), strict=True))],
            True,
        )
        for claim, sentences, row in zip(claims, texts, similarities, strict=True)
    ]
    nli, given = Nli(nli_folder(stage), runtime), stage.settings(ShorteningSettings, "shorten")
    return {rule: shorten(cases, nli, given.model_copy(update={"rule": rule})) for rule in ("paper", "context")}


def _score_on_politihop(stage: Stage) -> None:
    seen = set(stage.read("models/retriever/trained_on.parquet")["key"])
    unseen = {each.id: each for each in read_politihop(stage.source("politihop")) if claim_key(each.claim) not in seen}
    ids = subsample_of(pd.DataFrame({"id": list(unseen)}), stage.settings(ShorteningStudySettings).rulings)["id"]
    rulings, rows = [unseen[claim_id] for claim_id in ids], []
    if rulings:
        claims, texts = [each.claim for each in rulings], [each.sentences for each in rulings]
        for rule, cases in _shortened(stage, runtime_for(stage, "test"), claims, texts).items():
            for ruling, case in zip(rulings, cases, strict=True):
                hits = sum(sentence.position in ruling.chosen for sentence in case.sentences)
                shares = hits / len(case.sentences), hits / len(ruling.chosen)
                chance = len(ruling.chosen) / len(ruling.sentences)
                rows.append((ruling.id, rule, len(case.sentences), words_in(case.sentences), *shares, chance))
    table = pd.DataFrame(rows, columns=["id", "rule", "sentences", "words", "precision", "recall", "chance"])
    stage.write(
        "data/study/shortening/rulings.parquet", table, gates.unique("id", "rule"), gates.between("recall", 0, 1)
    )
