import pickle
from dataclasses import asdict

import pytest

from claimline.documents.places import PlacedDocument, PlacedText, with_places
from claimline.records import Document

LOG = PlacedDocument("log", [PlacedText("It rained and then it snowed.", "line 1"), PlacedText("It snowed.", "line 5")])


def test_a_placed_document_is_stored_as_a_plain_one():
    assert Document(**asdict(LOG)) == LOG and hash(Document(**asdict(LOG))) == hash(LOG)
    assert pickle.loads(pickle.dumps(LOG)).lines == LOG.lines


@pytest.mark.parametrize(
    ("source", "text", "place"),
    [
        ("log", "It snowed.", "line 5"),
        ("log", "then it\nsnowed.", "line 1"),
        ("log", "It hailed.", "sentence 1"),
        ("mine", "It snowed.", "sentence 1"),
    ],
)
def test_a_cited_text_gets_its_place_only_where_that_is_known(source, text, place):
    result = {"evidence": [{"source": source, "text": text, "place": "sentence 1"}]}
    assert with_places(result, [Document("mine", "It snowed."), LOG])["evidence"][0]["place"] == place


@pytest.mark.parametrize("result", [{}, {"evidence": None, "parts": None, "omitted": None}, {"parts": [{"text": "A"}]}])
def test_an_older_version_s_result_passes_unchanged(result):
    assert with_places(result, [LOG]) == result
