import shutil
from collections import Counter

import pandas as pd
import pytest

from claimline.corpora.multifc import read_multifc
from claimline.corpora.support.claims import article_key
from claimline.corpora.support.leaks import QUOTED_RATING, leak_in
from claimline.corpora.xclaimcheck import read_xclaimcheck
from claimline.errors import InputError
from layouts import whole
from programs import replace_in


def test_multifc_keeps_politifacts_truth_ratings_and_says_what_it_dropped(sample):
    corpus = read_multifc(sample / "multifc", {}, 10)
    reasons = Counter(each.reason for each in corpus.dropped)
    assert len(corpus.claims) == 36
    assert reasons["a fact-checker's own page"] + reasons["quotes a fact-checker or a rating"] == 5
    assert reasons["rated by another site than PolitiFact"] == 1
    assert reasons["a Flip-O-Meter rating is not a truth rating"] == 1
    assert next(claim for claim in corpus.claims if claim.id == "pomt-90007").source_rating == "pants-on-fire"


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_multifc_reads_the_same_from_its_archive(sample, tmp_path, kind):
    shutil.make_archive(tmp_path / "packed" / "multifc", kind, sample, "multifc")
    assert read_multifc(tmp_path / "packed", {}, 10) == read_multifc(sample / "multifc", {}, 10)


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_a_truncated_archive_is_refused(sample, tmp_path, kind):
    shutil.make_archive(tmp_path / "packed" / "multifc", kind, sample, "multifc")
    archive = next((tmp_path / "packed").iterdir())
    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size // 2])
    with pytest.raises(InputError, match="cut short or damaged"):
        read_multifc(archive.parent, {}, 10)


def test_multifc_without_snippets_is_refused(sample):
    shutil.rmtree(sample / "multifc" / "snippets")
    with pytest.raises(InputError, match="no PolitiFact claim has snippets"):
        read_multifc(sample / "multifc", {}, 10)


@pytest.mark.parametrize(
    ("url", "text", "leaks"),
    [
        ("https://www.PolitiFact.com/a", "Taxes rose.", True),
        ("https://news.example/fact-check/taxes", "Taxes rose.", True),
        ("https://news.example/a", "The paper rated the claim False.", True),
        ("https://news.example/a", "That is Mostly True, it found.", True),
        ("https://github.com/someone/Fake_News_Detection/train.csv", "Taxes rose.,FALSE", True),
        ("https://news.example/a", "Our ruling: False", True),
        ("https://news.example/a", "Verdict: FALSE", True),
        ("https://news.example/a", "412.json pants-fire Taxes rose.", True),
        ("https://news.example/a", "We rate this claim by Gov. Orvane False.", True),
        ("https://news.example/a", "It earned a “false” rating.", True),
        ("https://news.example/a", "The verdict came on Monday.", False),
        ("https://news.example/a", "It is true that the tax rate rose.", False),
    ],
)
def test_leaks_are_known_by_address_or_by_wording(url, text, leaks):
    assert bool(leak_in(url, text)) is leaks


ORDINARY = [
    "The rate understates the true number.",
    "Economists say the official jobless rate is not a true measure, and that much is true.",
    "The test has a high rate of false positives.",
    "Rates fell, which is true, but rents rose.",
    "The film was rated the best true story of the year.",
    "It is a top-rated True Crime show.",
    "The court ruled that the affidavit was false.",
    "The jury ruled on a charge of false imprisonment.",
    "A verdict of false arrest was overturned.",
    "His approval rating hides his true support.",
    "The true rating of the battery is lower.",
    "Our ruling party lost the vote.",
    "We rate hospitals on their safety.",
    "The gain is mostly true for older workers.",
    "The theatre is staging Pinocchio.",
    "In fact checks were sent in May.",
]
RULINGS = [
    "The station rates the same claim as false.",
    "That rates a False.",
    "They rated the claim that “fares are the highest in the whole of the northern province” as false.",
    "Mayor's Ferry Claim Rated False Readers were told otherwise",
    "Our rating is true.",
    "We ruled it false in May.",
    "So we rate the claim unproven.",
    "We rate this ...",
    "It got three Pinocchios.",
    "It was a four-Pinocchio line.",
    "A fact check found otherwise.",
]


@pytest.mark.parametrize("text", [*ORDINARY, *RULINGS])
def test_a_rating_is_told_from_the_same_words_in_an_ordinary_sentence(text):
    assert bool(leak_in("", text)) is (text in RULINGS)


def test_the_gate_passes_what_screening_kept_wherever_its_lines_break():
    broken = [f"{text[:at]}\n\n{text[at + 1 :]}" for text in ORDINARY for at, each in enumerate(text) if each == " "]
    assert pd.Series([*broken, *RULINGS]).str.contains(QUOTED_RATING).tolist() == [False] * len(broken) + [True] * len(
        RULINGS
    )


def test_watclaimcheck_articles_lose_their_wrapping_and_their_menus(sample):
    corpus = whole(sample / "watclaimcheck")
    claim = next(claim for claim in corpus.claims if claim.id == "wat-90002")
    assert len(corpus.claims) == 15
    assert [document.text for document in claim.documents] == [
        "Nine rural hospitals have closed in Orvane since 2005, according to licensing records.\n\n"
        "A tenth, in Marrow Creek, has stopped admitting patients and will close in the fall."
    ]
    assert [each.reason for each in corpus.dropped if each.id == claim.id] == ["the article is missing or empty"]


def test_a_wrongly_shaped_watclaimcheck_record_is_located(sample):
    replace_in(sample / "watclaimcheck" / "valid.json", '"original_rating"', '"verdict"')
    with pytest.raises(InputError, match=r"valid\.json, item 1, label, original_rating: Field required"):
        whole(sample / "watclaimcheck")


def test_an_article_is_known_by_the_tail_of_its_address():
    old, new = "/texas/statements/2018/oct/02/vale/taxes/", "https://a.example/factchecks/2018/oct/02/vale/taxes?x=1"
    assert article_key(old) == article_key(new) == "2018/oct/02/vale/taxes"


def test_xclaimcheck_with_a_domain_missing_is_refused(sample):
    assert Counter(each.split for each in read_xclaimcheck(sample / "xclaimcheck")) == {
        "train": 25,
        "validation": 10,
        "test": 15,
    }
    shutil.rmtree(sample / "xclaimcheck" / "XClaimCheck_dataset" / "Domain_3")
    with pytest.raises(InputError, match="gives no split for"):
        read_xclaimcheck(sample / "xclaimcheck")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("test.json", "[]", "holds no claims"), ("articles/90002_1.json", r'["\ud800"]', "90002_1.json, item 1: ")],
)
def test_a_watclaimcheck_file_without_claims_or_with_half_a_character_is_refused(sample, name, text, message):
    (sample / "watclaimcheck" / name).write_text(text)
    with pytest.raises(InputError, match=message):
        whole(sample / "watclaimcheck")
