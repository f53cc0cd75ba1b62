import json

import pytest

from claimline.serving.reviews.store import Store
from kept import HOSTILE, add_rows


@pytest.fixture
def export(cli, tmp_path):
    return lambda *options: cli("-C", tmp_path, "export", *options)


def test_a_verdict_that_no_person_reviewed_is_marked_as_automatic(tmp_path, export):
    store = Store(tmp_path)
    _, claims = add_rows(store, ("Taxes rose.", "They fell."), ("Rents fell.", "They rose."), (" ", "An error."))
    store.review(claims[0], "mostly-true")
    document = json.loads(export("--author", "The Averly Post").out)
    assert document["@context"] == "https://schema.org"
    reviewed, automatic = document["@graph"]
    assert (reviewed["@type"], reviewed["claimReviewed"]) == ("ClaimReview", "Taxes rose.")
    assert reviewed["author"] == {"@type": "Organization", "name": "The Averly Post"}
    assert [reviewed["reviewRating"][name] for name in ("ratingValue", "alternateName")] == [5, "Mostly true"]
    assert "automatic" not in json.dumps(reviewed).lower()
    assert [automatic["reviewRating"][name] for name in ("ratingValue", "alternateName")] == [2, "False (automatic)"]
    assert (reviewed["creativeWorkStatus"], automatic["creativeWorkStatus"]) == ("Reviewed", "Automatic")
    assert [each["claimReviewed"] for each in json.loads(export("--reviewed").out)["@graph"]] == ["Taxes rose."]


def test_one_sheet_goes_to_a_file_and_an_unverified_claim_has_no_value(tmp_path, export):
    store = Store(tmp_path)
    add_rows(store, ("Taxes rose.", "They fell."))
    sheet, (claim,) = add_rows(store, ("Rents fell.", "It rained."))
    store.review(claim, "unverified")
    assert export("--sheet", sheet.id, "--output", tmp_path / "out.jsonld").code == 0
    (only,) = json.loads((tmp_path / "out.jsonld").read_text())["@graph"]
    assert only["reviewRating"]["alternateName"] == "Unverified"
    assert "ratingValue" not in only["reviewRating"]


def test_a_claim_cannot_close_the_script_element_that_holds_it(tmp_path, export):
    add_rows(Store(tmp_path), *((text, text) for text in HOSTILE))
    text = export().out
    assert not set("<>&") & set(text)
    graph = json.loads(text)["@graph"]
    assert [each["claimReviewed"] for each in graph] == [each["citation"][0]["text"] for each in graph] == HOSTILE


def test_export_says_what_is_wrong(tmp_path, export):
    assert (export().code, "holds no claims" in export().err) == (2, True)
    store = Store(tmp_path)
    add_rows(store, ("Taxes rose.", "They fell."))
    assert "There is no sheet 9" in export("--sheet", 9).err
    assert "Name a .jsonld or .json file" in export("--output", store.path).err
