import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.errors import InputError
from claimline.records import Document
from claimline.text.requests import row_request, single_request, with_found


def texts(request):
    return [document.text for document in request.documents]


def as_numpy(documents):
    return str(np.array(documents, dtype=object))


@given(st.lists(st.text(min_size=1).filter(str.strip), max_size=4), st.sampled_from([list, json.dumps, repr, as_numpy]))
def test_evidence_may_be_a_list_or_a_list_written_in_a_cell(documents, written):
    assert texts(single_request("A claim.", written(documents))) == documents


@pytest.mark.parametrize("text", ["[1] A footnote.", "[1, 2]", "['open", "PolitiFact rated it Pants on Fire."])
def test_any_other_text_is_one_document_and_is_never_filtered(text):
    assert texts(single_request("A claim.", text)) == [text]


def test_a_blank_document_keeps_the_others_numbers():
    assert [each.source for each in single_request("A claim.", ["", None, "Third."]).documents] == ["document 3"]


@pytest.mark.parametrize(("given_id", "expected"), [("007", "007"), (7.0, "7"), (np.nan, "3"), (" ", "3"), (0, "0")])
def test_an_id_is_kept_as_written_and_defaults_to_the_rows_number(given_id, expected):
    assert row_request({"ID ": given_id, "Claim": "NA"}, 3, "row 3").id == expected


@pytest.mark.parametrize(
    ("claim", "evidence", "message"),
    [
        (" ", "", "The claim is blank"),
        (12, "", "The claim must be text"),
        ("x" * 2001, "", "the limit is 2,000"),
        ("A claim.", ["x"] * 501, "501 documents"),
        ("A claim.", "x" * 1_000_001, "1,000,001 characters"),
        ("A claim.", [{"text": "x"}], "The evidence must be text"),
        ("Caf\udce9", "", "not valid Unicode"),
    ],
    ids=range(7),
)
def test_a_bad_request_is_refused_alone_and_carries_its_error_in_a_table(claim, evidence, message):
    with pytest.raises(InputError, match=message):
        single_request(claim, evidence)
    error = row_request({"claim": claim, "evidence": evidence}, 1, "claims.csv, row 2").error
    assert error.startswith("claims.csv, row 2: ")
    assert message in error


@pytest.mark.parametrize(
    ("claim", "language"),
    [
        ("El desempleo bajó un 5% el año pasado.", "es"),
        ("DIE FÄHRE BEFÖRDERT 900 FAHRGÄSTE PRO TAG.", "de"),
        ("Les impôts ont augmenté l'an dernier.", "fr"),
        ("図書館は1950年に開館した。", "ja"),
    ],
)
def test_a_claim_in_another_language_is_flagged(claim, language):
    flag = f'The claim is not in English (it reads as "{language}")'
    assert single_request(claim, "Some text.").error.startswith(flag)
    assert row_request({"claim": claim}, 1, "row 2").error.startswith(f"row 2: {flag}")


@pytest.mark.parametrize(
    "claim",
    ["NA", "Taxes rose.", "4,000 - 5%", "José Núñez visited São Paulo and Los Angeles.", "{braces} <extra_id_0> </s>"],
)
def test_short_english_and_foreign_names_are_not_flagged(claim):
    assert single_request(claim, "Some text.").error is None


def test_found_documents_follow_the_users_own_within_the_limits():
    found = [Document("long", "x" * 999_999), Document("a", "A."), Document("b", "B.")]
    assert texts(with_found(single_request("A claim.", "Mine."), found)) == ["Mine.", "A.", "B."]
    assert texts(with_found(single_request("A claim.", ["Mine."] * 499), found))[498:] == ["Mine.", "A."]
