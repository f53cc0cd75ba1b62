"""The corpora whose labels say what the evidence shows, in their published forms. Every row here is invented."""

import gzip
import json
import zipfile

import pytest

from claimline.corpora.support.catalogue import CORPORA
from claimline.corpora.wice import supported_rest
from claimline.errors import InputError
from layouts import write_evidence_corpora


@pytest.fixture
def corpora(tmp_path):
    return write_evidence_corpora(tmp_path)


def claims_of(name, folder):
    (found,) = CORPORA[name].read_claims(folder / name, {}, 10)
    return found.claims


def test_averitec_gives_dated_claims_with_neither_its_justification_nor_unanswered_questions(corpora):
    claims = claims_of("averitec", corpora)
    assert {claim.source_rating for claim in claims} == {"supported", "refuted", "misleading", "unproven"}
    assert {claim.file for claim in claims if claim.split == "test"} == {"dev.json"}
    assert claims[0].date == "2020-08-25"
    assert [each.text for each in claims[0].documents] == [
        "What is on record? Yes. The Aldmoor ferry carries 100 passengers."
    ]


def test_web_evidence_takes_averitecs_labels_and_leaves_fact_checkers_out(corpora):
    web, own = (
        claims_of("averitec_web", corpora),
        [each for each in claims_of("averitec", corpora) if each.split == "test"],
    )
    assert [(each.claim, each.source_rating, each.split) for each in web] == [
        (each.claim, each.source_rating, "test") for each in own
    ]
    assert {document.source for claim in web for document in claim.documents} == {"https://example.org/news"}
    (path,) = (corpora / "averitec_web").iterdir()
    path.write_text(json.dumps(json.loads(path.read_text())[::-1]))
    with pytest.raises(InputError, match="in their order"):
        claims_of("averitec_web", corpora)


@pytest.mark.parametrize("name", ["vitaminc", "fm2"])
def test_a_page_stands_in_one_split_and_is_its_sentences_title(corpora, name):
    splits = {}
    for claim in claims_of(name, corpora):
        splits.setdefault(claim.documents[0].text.split("\n\n")[0], set()).add(claim.split)
    assert {len(each) for each in splits.values()} == {1}
    assert {"train", "test"} <= set().union(*splits.values())
    assert "Aldmoor" in splits


def test_defacto_never_reads_the_abstract(corpora):
    claims = claims_of("defacto", corpora)
    assert {claim.source_rating for claim in claims} == {"supported", "unsupported"}
    assert not any("ABSTRACT" in document.text for claim in claims for document in claim.documents)


@pytest.mark.parametrize(
    ("marked", "rest"),
    [({6}, "The mill opened its doors."), ({5, 6}, "The mill opened its doors."), ({1, 6}, None), (set(), None)],
)
def test_only_a_closing_phrase_is_cut_from_a_wice_claim(marked, rest):
    tokens = ["The", "mill", "opened", "its", "doors", "in", "1990", "."]
    assert supported_rest(tokens, [at in marked for at in range(len(tokens))]) == rest


@pytest.mark.parametrize("name", ["averitec", "wice", "defacto", "fm2"])
def test_packed_files_give_the_same_claims(corpora, name):
    plain = [(each.id, each.claim, each.documents) for each in claims_of(name, corpora)]
    for path in list((corpora / name).rglob("*.json*")):
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    assert CORPORA[name].is_in(corpora / name)
    assert [(each.id, each.claim, each.documents) for each in claims_of(name, corpora)] == plain


def test_another_archive_is_refused(corpora):
    with zipfile.ZipFile(corpora / "vitaminc/vitaminc_real.zip", "w") as archive:
        archive.writestr("other.txt", "")
    with pytest.raises(InputError, match=r"lacks vitaminc_real/test\.jsonl"):
        claims_of("vitaminc", corpora)
