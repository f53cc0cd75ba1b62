import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from claimline.evidence.retrieval import Retriever, select
from claimline.evidence.settings import RetrievalSettings, RetrieverSettings
from claimline.evidence.training import Review, train_retriever
from claimline.records import Document, Sentence, in_reading_order, passages
from claimline.sources.multifc import read_multifc

similarities = st.lists(st.lists(st.floats(-1, 1), min_size=1, max_size=6), min_size=1, max_size=5)


@given(similarities, st.integers(1, 3), st.integers(1, 3))
def test_selection_keeps_the_best_sentence_within_its_limits(documents, most_documents, most_sentences):
    sentences = [
        Sentence(number, at, "source", f"{number}.{at}", value)
        for number, own in enumerate(documents)
        for at, value in enumerate(own)
    ]
    case = select("claim", sentences, 0.5, RetrievalSettings(documents=most_documents, sentences=most_sentences))
    best, kept = max(map(max, documents)), passages(case.sentences)
    assert case.bears == (best >= 0.5)
    assert max(each.similarity for each in case.sentences) == best
    assert len(kept) == max(1, min(most_documents, sum(max(own) >= 0.5 for own in documents)))
    assert all(len(own) == min(most_sentences, len(documents[own[0].document])) for own in kept)
    assert case.sentences == in_reading_order(case.sentences)


def test_a_document_on_the_subject_is_kept_whole_and_another_is_not(encoder):
    retriever = Retriever(encoder, np.eye(384, dtype=np.float32), threshold=0.3)
    off, on = Document("a", "Knead the dough well."), Document("b", "The mill hired 40 people. Most left by May.")
    cases = retriever.retrieve(["The mill created 40 jobs."] * 3, [[off, on], [off], []], RetrievalSettings())
    assert [case.bears for case in cases] == [True, False, False]
    assert [(each.source, each.text) for each in cases[0].sentences] == [
        ("b", "The mill hired 40 people."),
        ("b", "Most left by May."),
    ]


def test_training_sets_a_threshold_that_finds_a_claims_own_review(encoder, sample, tmp_path):
    reviews = [Review(claim.claim, ["any"], claim.review) for claim in read_multifc(sample / "multifc", {}).claims]
    retriever, metrics = train_retriever(encoder, reviews[:24], reviews[24:], RetrieverSettings(epochs=2))
    retriever.save(tmp_path)
    assert 0 < Retriever.load(tmp_path, encoder).threshold == metrics["threshold"] < 0.6
    assert metrics["validation_own_review_found"] == 1
