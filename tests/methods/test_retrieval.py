import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora.multifc import read_multifc
from claimline.inference.models.files import model_digest
from claimline.inference.models.hub import fetch
from claimline.inference.models.tower import Tower
from claimline.inference.runtime import Runtime
from claimline.methods.retrieval.recall import bm25_scores, recall
from claimline.methods.retrieval.retrieval import Retriever, select
from claimline.methods.retrieval.review_articles import ReviewArticle
from claimline.methods.retrieval.settings import RetrievalSettings, RetrieverSettings
from claimline.methods.retrieval.training import train_projection, train_towers
from claimline.records import Document, Sentence, in_reading_order, passages

similarities = st.lists(st.lists(st.floats(-1, 1), min_size=1, max_size=6), min_size=1, max_size=5)


@given(similarities, st.integers(1, 3), st.integers(1, 3))
def test_selection_keeps_the_best_sentence_within_its_limits(documents, most_documents, most_sentences):
    sentences = [
        Sentence(number, at, "source", f"{number}.{at}", value)
        for number, scores in enumerate(documents)
        for at, value in enumerate(scores)
    ]
    case = select("claim", sentences, 0.5, RetrievalSettings(documents=most_documents, sentences=most_sentences))
    best, kept = max(map(max, documents)), passages(case.sentences)
    assert case.bears == (best >= 0.5)
    assert max(each.similarity for each in case.sentences) == best
    assert len(kept) == max(1, min(most_documents, sum(max(scores) >= 0.5 for scores in documents)))
    assert all(len(sentences) == min(most_sentences, len(documents[sentences[0].document])) for sentences in kept)
    assert case.sentences == in_reading_order(case.sentences)


def test_a_document_on_the_subject_is_kept_whole_and_another_is_not(encoder):
    retriever = Retriever(encoder, encoder, np.eye(384, dtype=np.float32), threshold=0.3)
    off, on = Document("a", "Knead the dough well."), Document("b", "The mill hired 40 people. Most left by May.")
    cases = retriever.retrieve(["The mill created 40 jobs."] * 3, [[off, on], [off], []], RetrievalSettings())
    assert [case.bears for case in cases] == [True, False, False]
    assert [(each.source, each.text) for each in cases[0].sentences] == [
        ("b", "The mill hired 40 people."),
        ("b", "Most left by May."),
    ]


@pytest.fixture
def reviews(sample):
    return [
        ReviewArticle(claim.claim, ["any"], claim.review) for claim in read_multifc(sample / "multifc", {}, 10).claims
    ]


def test_training_sets_a_threshold_that_finds_a_claims_own_review(encoder, reviews, tmp_path):
    metrics = train_projection(encoder, reviews[:24], reviews[24:], RetrieverSettings(epochs=2), tmp_path)
    assert 0 < Retriever.load(tmp_path, encoder).threshold == metrics["threshold"] < 0.6
    assert metrics["validation_own_review_found"] == 1


@pytest.fixture
def dpr(encoder, tmp_path, monkeypatch):
    """DPR's two architectures in miniature, untrained, and saved in PyTorch's older format as the real ones are."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    calm = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0, "initializer_range": 0.2}
    towers = []
    for name in ("DPRQuestionEncoder", "DPRContextEncoder"):
        torch.manual_seed(len(name))
        network = getattr(transformers, name)(transformers.DPRConfig(architectures=[name], **sizes, **calm))
        network.config.save_pretrained(tmp_path / name)
        encoder.tokenizer.save_pretrained(tmp_path / name)
        torch.save(network.state_dict(), tmp_path / name / "pytorch_model.bin")
        towers.append(Tower(fetch(name, "tower", tmp_path), Runtime()))
        saved = towers[-1].network.state_dict()
        assert all(torch.equal(weight, saved[key]) for key, weight in network.state_dict().items())
    return towers


@pytest.mark.parametrize(("rate", "kept"), [(3e-3, True), (1e-12, False)])
def test_tuned_towers_are_kept_only_if_they_beat_the_untuned_ones(dpr, encoder, reviews, tmp_path, rate, kept):
    short = [ReviewArticle(review.claim, review.topics, review.claim) for review in reviews[:8]]
    settings = RetrieverSettings(epochs=40, learning_rate=rate, batch_size=8, sentences=1)
    metrics = train_towers(dpr, short, short, settings, tmp_path / "out")
    loaded = Retriever.load(tmp_path / "out", encoder)
    assert (metrics["tuned_kept"], model_digest(loaded.sentences.folder) != model_digest(dpr[1].folder)) == (kept, kept)
    assert (metrics["validation_reciprocal_rank"] > 0.9) == kept


def test_recall_counts_chosen_sentences_and_shares_a_tie():
    assert recall(np.array([0.1, 0.9, 0.5, 0.7]), {1, 2}, 2) == 0.5
    assert recall(np.zeros(10), {0}, 3) == recall(np.zeros(10), {9}, 3) == 0.3


def test_bm25_scores_each_claims_own_sentences():
    sentences = [["The ferry sank.", "Taxes rose sharply."], ["Jobs fell.", "Taxes rose.", "Rain fell."], ["Words."]]
    first, second, none = bm25_scores(["Taxes rose.", "Jobs vanished.", "It is."], sentences)
    assert (first.argmax(), second.argmax(), len(second), none.tolist()) == (1, 0, 3, [0])
