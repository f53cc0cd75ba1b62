from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from claimline.documents.places import PlacedDocument, PlacedText
from claimline.methods.editing.differences import difference
from claimline.records import Document
from claimline.serving.intake import LeftOut
from claimline.serving.source_view import source_view

TITLE, AVERLY, FIGURE, CORRIN = (
    PlacedText(text, f"line {at}") for at, text in enumerate(["Dams", "Averly dam", "It holds 300.", "Corrin dam"], 1)
)
AGAIN = PlacedText(FIGURE.text, "line 5")
EXCERPTS = [PlacedDocument("a", [TITLE, AVERLY]), PlacedDocument("a", [TITLE, AGAIN])]


def view(documents, text, place="", *, given=False, whole=None, reach=99):
    cited = {"text": text, "source": "a", "stance": "refutes", "place": place}
    asked = SimpleNamespace(documents=documents if given else [])
    checked = SimpleNamespace(documents=documents, asked=asked, result={"evidence": [cited], "parts": []})
    return source_view(checked, SimpleNamespace(whole=lambda _: whole), "a", 0, reach)


def marked(found):
    return ["".join(f"[{text}]" if chosen else text for text, _, chosen in each["pieces"]) for each in found["blocks"]]


def test_a_passage_opens_at_its_own_place_in_the_whole_file():
    found = view(EXCERPTS, *AGAIN, whole=PlacedDocument("a", [TITLE, AVERLY, FIGURE, CORRIN, AGAIN]))
    assert (found["is_whole"], marked(found)[2:]) == (True, ["It holds 300.", "Corrin dam", "[It holds 300.]"])


def test_where_the_file_has_changed_the_excerpts_are_shown_and_stay_apart():
    found = view(EXCERPTS, *AGAIN, whole=PlacedDocument("a", [TITLE, AVERLY]))
    assert (found["is_whole"], [each["excerpt"] for each in found["blocks"]]) == (False, [0, 0, 1, 1])
    assert marked(found) == ["Dams", "Averly dam", "Dams", "[It holds 300.]"]


def test_a_typed_source_opens_at_the_numbered_sentence_whatever_its_spacing():
    documents = [Document("a", "It rose. Then came May. It\n rose. End of it all.")]
    assert marked(view(documents, "It rose.", "sentence 3", given=True)) == [
        "It rose. Then came May. [It\n rose.] End of it all."
    ]
    near = view(documents, "It rose.", "sentence 3", given=True, reach=5)
    assert (marked(near), near["more_before"], near["more_after"]) == (["May. [It\n rose.] End "], True, True)


@given(st.lists(st.sampled_from(["Aa.", "Bb.", "Cc. Bb. Dd."]), min_size=1, max_size=6))
def test_a_passage_beside_the_point_is_cut_out_and_the_rest_keeps_its_places(texts):
    document = PlacedDocument("a", [PlacedText(text, str(at)) for at, text in enumerate(texts)])
    parts = LeftOut([Document("a", "Bb."), Document("b", "Aa.")]).left_out_of([document])
    words = [(word, line.place) for part in parts for line in part.lines for word in line.text.split()]
    assert words == [(word, str(at)) for at, text in enumerate(texts) for word in text.split() if word != "Bb."]
    assert not any("Cc. Dd." in " ".join(part.text.split()) for part in parts)


def test_a_difference_is_by_word_and_reads_no_marks_in_the_claim():
    assert difference("[-It-] made 4,000 jobs.", "[-It-] made 4,500 temporary jobs.") == [
        ("[-It-] made", None),
        (" ", None),
        ("4,000", "removed"),
        ("4,500 temporary", "added"),
        (" jobs.", None),
    ]
