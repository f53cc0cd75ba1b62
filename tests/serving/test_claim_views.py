from claimline.methods.editing.differences import difference
from claimline.records import Document
from claimline.serving.views import marked_sources


def cited(text, source, stance):
    return {"text": text, "source": source, "stance": stance}


def test_sentences_are_marked_within_their_own_source_whatever_its_spacing():
    documents = [Document("a", "It rose."), Document("b", "They say It rose. (by\n  4%)  It rose. End.")]
    evidence = [cited("It rose.", "b", "supports"), cited("They say It rose. (by 4%)", "b", "neutral")]
    assert marked_sources(documents, evidence) == [
        ("a", [("It rose.", None)]),
        ("b", [("They say It rose. (by\n  4%)", "neutral"), ("  ", None), ("It rose.", "supports"), (" End.", None)]),
    ]


def test_a_sentence_that_is_in_no_document_is_still_shown():
    assert marked_sources([], [cited("It fell.", "a", "refutes")]) == [("a", [("It fell.", "refutes")])]


def test_a_difference_is_by_word_and_reads_no_marks_in_the_claim():
    assert difference("[-It-] made 4,000 jobs.", "[-It-] made 4,500 temporary jobs.") == [
        ("[-It-] made", None),
        (" ", None),
        ("4,000", "removed"),
        ("4,500 temporary", "added"),
        (" jobs.", None),
    ]
