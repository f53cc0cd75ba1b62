import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.errors import InputError
from claimline.search.earlier import sources
from claimline.search.earlier.archive import Archive
from claimline.search.earlier.differences import differ
from claimline.search.earlier.sources import FactCheck, FactCheckFiles
from claimline.tables.files import write_rows

FERRY = "The Alderby ferry carried 900 people a day in 2021."
CLAIMS = [
    FERRY,
    "The Corrin mill closed in May.",
    "Burglaries in Orvane fell by 12 percent.",
    "The governor never visited the flooded towns.",
    "A photograph shows a shark on a motorway.",
    "Vaccines contain microchips.",
]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


class Counting:
    def __init__(self, encoder, sign=1):
        self.encoder, self.sign, self.texts = encoder, sign, []

    def embed(self, texts):
        self.texts += texts
        return self.sign * self.encoder.embed(texts)


class Hashing:
    def embed(self, texts):
        vectors = np.array([[random.Random(f"{at}{text}").gauss() for at in range(8)] for text in texts], np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def table(folder, claims=CLAIMS, rating="False"):
    write_rows(path := folder / "checked.csv", [{"Claim": claim, "rating": rating} for claim in claims])
    return path


def archive_of(path, encoder, warnings=None):
    return Archive([FactCheckFiles(path)], encoder, ([] if warnings is None else warnings).append)


@pytest.mark.parametrize(
    ("claim", "nearest", "same"),
    [
        (FERRY, 0, True),
        ("In 2021, nine hundred passengers a day took the Alderby ferry.", 0, True),
        ("The Alderby ferry carries 900 a day!! https://t.example/x \u2014 Ann (@ann) May 6, 2024", 0, True),
        ("The Alderby ferry carried 200 people a day in 2021.", 0, False),
        ("The Alderby ferry carried 900 people a day in 2019.", 0, False),
        ("The Alderby ferry didn't carry 900 people a day in 2021.", 0, False),
        ("The Corrin ferry carried 900 people a day in 2021.", 0, False),
        ("The Alderby ferry is painted blue.", 0, False),
        ("Corrin's mill shut in May.", 1, True),
        ("The Corrin mill closed in June.", 1, False),
        ("The Corrin mill has not closed.", 1, False),
        ("Burglaries dropped 12% in Orvane.", 2, True),
        ("Burglaries in Orvane rose by 12 percent.", 2, False),
        ("The governor did not visit the flooded towns.", 3, True),
        ("The governor visited the flooded towns.", 3, False),
    ],
)
def test_the_nearest_is_the_same_claim_only_if_it_says_the_same(tmp_path, encoder, claim, nearest, same):
    found = archive_of(table(tmp_path), encoder).nearest(claim)
    assert (found[0].check.claim, [each.same for each in found]) == (CLAIMS[nearest], [same, *[False] * 4])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tax went from 3% to 5%.", "Tax went from 5% to 3%."),
        ("It cost $5 billion.", "It cost €5 billion."),
        ("It cost $5 billion.", "It cost 8 billion."),
        ("Rents doubled.", "Rents tripled."),
        ("The bridge is safe.", "The bridge is unsafe."),
        ("Garlic prevents measles.", "It is false that garlic prevents measles."),
    ],
)
def test_an_order_a_currency_a_multiple_or_a_denial_makes_another_claim(one, other):
    assert (differ(one, other), differ(other, one), differ(other, other)) == (True, True, False)


@given(st.integers(2, 10**7), st.integers(2, 10**7), st.sampled_from(["{:,} people", "${}", "{} percent"]))
def test_claims_differ_exactly_when_their_figures_do(one, other, form):
    first, second = (f"The plan gave the town {form.format(each)}." for each in (one, other))
    assert not differ(first, first)
    if not any(1500 <= each < 2100 for each in (one, other)):
        assert differ(first, second) == differ(second, first) == (one != other)


def test_only_what_changed_is_embedded_again_and_another_encoder_starts_afresh(tmp_path):
    archive_of(table(tmp_path), Hashing())
    encoder = Counting(Hashing())
    archive = archive_of(table(tmp_path, ["Rents doubled.", *CLAIMS[1:]], "True"), encoder)
    assert [text for text in encoder.texts if text in ("Rents doubled.", *CLAIMS)] == ["Rents doubled."]
    assert FERRY not in [each.check.claim for each in archive.nearest(FERRY)]
    assert archive.nearest(CLAIMS[1])[0].check == FactCheck("2", CLAIMS[1], rating="True")
    archive_of(tmp_path / "checked.csv", other := Counting(Hashing(), sign=-1))
    assert set(CLAIMS[1:]) <= set(other.texts)


def test_an_open_archive_follows_its_file_and_outlasts_a_broken_one(tmp_path):
    archive = archive_of(path := table(tmp_path), Hashing(), warnings := [])
    table(tmp_path, ["Rents doubled."])
    assert [each.check.claim for each in archive.nearest(FERRY)] == ["Rents doubled."]
    path.write_text("statement\nRents fell.\n")
    assert [archive.nearest(FERRY)[0].check.claim for _ in range(2)] == ["Rents doubled."] * 2
    assert ["no column named claim" in each for each in warnings] == [True]


def test_a_damaged_index_is_built_again(tmp_path, cache):
    archive_of(path := table(tmp_path), Hashing())
    (index,) = cache.rglob("*.sqlite")
    index.write_bytes(b"damaged" * 999)
    assert archive_of(path, Hashing()).nearest(FERRY)[0] == (FactCheck("1", FERRY, rating="False"), True)


def test_any_text_is_only_text_to_the_search(tmp_path):
    archive = archive_of(table(tmp_path), Hashing())

    @given(st.text() | st.sampled_from(['" OR ferry*', "NEAR(a b)", "terms: 3.5 -x", "https://a.example"]))
    def search(claim):
        assert len(archive.nearest(claim)) == 5

    search()


REVIEW = {
    "@type": "ClaimReview",
    "url": "https://example.org/1",
    "claimReviewed": {"@value": FERRY, "@language": "en"},
    "name": "Ferry figures",
    "datePublished": "2024-03-07",
    "reviewRating": [{"alternateName": "False", "ratingValue": 1}],
}


def test_claim_reviews_are_found_however_they_are_nested(tmp_path):
    expected = FactCheck(REVIEW["url"], FERRY, "Ferry figures", "False", REVIEW["url"], "2024-03-07")

    @given(
        st.lists(st.sampled_from(["@graph", "dataFeedElement", "item"])), st.sampled_from(["json", "jsonl", "jsonld"])
    )
    def read(keys, suffix):
        content = REVIEW
        for key in keys:
            content = {key: [{"@type": "ClaimReview"}, None, content]}
        (path := tmp_path / f"feed.{suffix}").write_text(json.dumps(content))
        assert list(FactCheckFiles(path).read()) == [expected]

    read()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "claim,rating\nRents fell.,True\n,False\n", "a.csv, row 3: the claim is blank"),
        ("a.csv", "claim\n" + "long " * 3000, "row 2: the claim is over the limit"),
        ("a.csv", "claim\n" + "Rents fell.\n" * 4, "more than the limit of 3 fact-checks"),
        ("a.jsonld", '{"@graph": []}', "holds no ClaimReview"),
        ("a.jsonl", '{"claimReviewed": "Rents fell."}\n{', "a.jsonl, row 2: not valid JSON"),
        ("a.jsonld", "[" * 200_000, "nested too deeply"),
        ("a.pdf", "", "holds no table and no ClaimReview"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, monkeypatch, name, text, message):
    monkeypatch.setattr(sources, "MAX_FACT_CHECKS", 3)
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        archive_of(tmp_path / name, Hashing())
