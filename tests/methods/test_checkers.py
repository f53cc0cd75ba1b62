from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.labels import RATINGS
from claimline.methods.rating.checkers.briefs import Brief, Examples, Statement
from claimline.methods.rating.checkers.kinds import CheckerKind
from claimline.methods.rating.checkers.pooled import matching_offsets
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.rating.checkers.weighing import Weigher, vote
from claimline.system.digests import folder_digest

SAID = {"true": "Records confirm it.", "half-true": "Context is missing.", "false": "A hoax, debunked."}
EXAMPLES = Examples([Brief("Fares rose.", (Statement(text),)) for text in SAID.values()] * 2, list(SAID) * 2)
TUNING = {"epochs": 60, "batch_size": 6}


@pytest.mark.parametrize(
    ("role", "settings"),
    [
        ("llm", {"penalties": [0.1], "wording_layers": 2}),
        ("encoder", {"kind": "encoder", "learning_rate": 1e-2, "combine": "learned", **TUNING}),
        ("editor", {"kind": "seq2seq", "learning_rate": 1e-2, "lora_rank": 4, "epochs": 100, "batch_size": 6}),
    ],
)
def test_a_checker_learns_from_the_arguments_and_survives_saving(encoder, tiny_models, tmp_path, role, settings):
    kind = CheckerKind(CheckerSettings(**settings), encoder, lambda: Path(tiny_models[role]))
    kind.train(EXAMPLES, EXAMPLES, tmp_path, "test")
    rated = kind.load(tmp_path).rate([*EXAMPLES.briefs[:3], Brief("No argument.")])
    assert [each.rating for each in rated[:3]] == list(SAID)
    assert [(tuple(each.probabilities), sum(each.probabilities.values())) for each in rated] == [
        (RATINGS, pytest.approx(1, abs=1e-4))
    ] * 4
    assert kind.load(tmp_path).rate([]) == []


def test_a_causal_model_gets_a_small_adapter_that_names_no_folder_and_repeats(encoder, tiny_models, tmp_path):
    settings = CheckerSettings(kind="seq2seq", lora_rank=2, epochs=1, learning_rate=1e-2)
    kind, few = (
        CheckerKind(settings, encoder, lambda: Path(tiny_models["llm"])),
        Examples(EXAMPLES.briefs[:1], ["false"]),
    )
    for name in "ab":
        kind.train(few, few, tmp_path / name, "test")
    tuned = kind.load(tmp_path / "a")
    untuned = replace(tuned, model=type(tuned.model)(Path(tiny_models["llm"]), encoder.runtime))
    assert tuned.rate(few.briefs)[0].probabilities["false"] > untuned.rate(few.briefs)[0].probabilities["false"]
    assert folder_digest(tmp_path / "a") == folder_digest(tmp_path / "b")
    assert sum(path.stat().st_size for path in (tmp_path / "a").iterdir()) < 1e6
    assert tiny_models["llm"] not in (tmp_path / "a" / "adapter_config.json").read_text()


def test_most_documents_win_and_probability_settles_a_tie():
    unsure, sure = [0.4, 0.3, 0.1, 0.1, 0.1, 1, 0], [0, 0, 0, 0, 1, 1, 0]
    assert vote(np.array([unsure, unsure, sure])).rating == "true"
    assert vote(np.array([unsure, sure])).rating == "false"


def test_the_weigher_learns_to_trust_aligned_arguments_where_the_vote_fails():
    def row(label, aligned):
        return [*(0.6 if at == label else 0.1 for at in range(5)), aligned, 0.5]

    labels = list(range(5)) * 4
    claims = [np.array([row(label, 1), *[row((label + 1 + at // 5) % 5, 0)] * 2]) for at, label in enumerate(labels)]
    rated = Weigher.fit(claims, labels, [1] * 20).rate(claims)
    assert [each.rating for each in rated] == list(RATINGS) * 4
    assert not any(vote(rows).rating == RATINGS[label] for rows, label in zip(claims, labels, strict=True))


@given(st.integers(0, 1000), st.lists(st.integers(1, 9), min_size=5, max_size=5))
def test_offsets_give_each_rating_its_share(seed, counts):
    shares = np.array(counts) / sum(counts)
    scores = shares + np.random.default_rng(seed).normal(0, 0.05, (400, 5))
    won = np.bincount((scores + matching_offsets(scores, shares)).argmax(1), minlength=5) / 400
    assert won == pytest.approx(shares, abs=0.02)
