"""`scan` and `--checked`, with the sample's spotter and a stand-in for the verdict."""

import base64
import json
from contextlib import closing
from functools import partial

import pytest
from starlette.testclient import TestClient

from claimline.checking.loaded_model import LoadedModel
from claimline.checking.manifest import Manifest
from claimline.checking.results import FIELDS, completed
from claimline.checking.scanning import claims
from claimline.cli.earlier_options import open_archive
from claimline.corpora.checkthat24 import read_checkthat24
from claimline.errors import InputError
from claimline.methods.spotting.spotter import Spotter
from claimline.search.folder.search import FolderFinder
from claimline.serving.app import create_app
from claimline.serving.backlog import check_some_rows
from claimline.serving.check_queue import CheckQueue
from claimline.serving.reviews.fact_checks import Reviews
from claimline.serving.reviews.store import Store
from claimline.tables.files import read_table
from claimline.text.requests import single_request
from kept import rate
from programs import CHECKOUT

FERRY = "The Alderby ferry carries 900 people a day."
SPEECH = f"""MAYOR ELLIS: Good evening, friends. {FERRY} I am grateful to you all.

Senator Tom Reed is a friend of mine. But he voted against <b>four</b> school budgets.

TOM REED: Let me answer that. We built 40 homes in 2021.
"""
CLAIMS = [FERRY, "Senator Tom Reed voted against <b>four</b> school budgets.", "Tom Reed built 40 homes in 2021."]
HARBOUR = "The Alderby ferry carries 200 people a day."
ANA = {"claimline-reviewer": "Ana"}


class CitesEverything:
    name, identity = "claimline/1 (sample)", ("stand-in",)

    def __init__(self, encoder):
        self.embed = encoder.embed
        texts, worthy, *_ = zip(*read_checkthat24(CHECKOUT / "data/sample/checkthat24"), strict=True)
        self._spotter = Spotter.fit(texts, self.embed(texts), worthy)

    def spot(self, sentences):
        return list(self._spotter.scores(sentences, self.embed(sentences)) > 0)

    def check(self, claim, evidence):
        return self.results([single_request(claim, evidence)])[0]

    def results(self, requests):
        return list(map(self._result, requests))

    def _result(self, request):
        cited = [{"text": each.text, "source": each.source, "stance": "refutes"} for each in request.documents]
        verdict = {"verdict": "false" if cited else "unverified", "needs_review": False, "reason": "A reason."}
        return completed({"id": request.id, "claim": request.claim, "evidence": cited, "model": self.name} | verdict)


@pytest.fixture(scope="module")
def model(encoder):
    return CitesEverything(encoder)


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for command in ("scan", "check"):
        monkeypatch.setattr(f"claimline.cli.{command}.open_model", lambda _: model)
    (folder := tmp_path / "desk").mkdir()
    for name, text in {"speech.txt": SPEECH, "copy.md": SPEECH, "harbour.txt": HARBOUR}.items():
        (folder / name).write_text(text)
    (tmp_path / "checked.csv").write_text(f"claim,rating,url\n{FERRY},False,javascript:alert(1)\n")
    return folder


def lines(done):
    assert done.code == 0, done.err
    return list(map(json.loads, done.out.splitlines()))


def test_a_list_gives_each_claim_with_its_quote_place_and_speaker(cli):
    found = lines(cli("scan", "desk/speech.txt", "--list", "--json"))
    assert [each["claim"] for each in found] == CLAIMS
    assert [each["speaker"] for each in found] == ["MAYOR ELLIS", "MAYOR ELLIS", "TOM REED"]
    assert all(each["quote"] in SPEECH and each["place"] and "verdict" not in each for each in found)
    assert "Quote      We built 40 homes in 2021." in cli("scan", "desk/speech.txt", "--list").out


@pytest.mark.parametrize(
    "evidence",
    [("--corpus", "desk"), ("--evidence-file", "desk/speech.txt", "--evidence-file", "desk/harbour.txt")],
)
def test_neither_the_file_nor_a_copy_is_its_own_evidence(cli, evidence):
    found = lines(cli("scan", "desk/speech.txt", "--json", "--evidence", SPEECH, *evidence))
    assert set(found[0]) == {*FIELDS, "quote", "place", "speaker"}
    assert {cited["source"] for each in found for cited in each["evidence"]} == {"harbour.txt"}


def test_neither_a_sheet_nor_its_results_are_evidence_for_its_claims(cli, desk):
    (desk / "claims.csv").write_text(f"id,claim\n1,{FERRY}\n")
    (desk / "out.csv").write_text(f"id,claim\n1,{FERRY}\n")
    check = partial(cli, "check", "--input", "desk/claims.csv", "--json")
    for output in ("desk/out.csv", "desk/next.xlsx"):
        (result,) = lines(check("--corpus", "desk", "--output", output))
        assert {each["source"] for each in result["evidence"]} == {"harbour.txt", "speech.txt", "copy.md"}
    for file, message in (("desk/claims.csv", "holds the claims"), ("desk/next.xlsx", "own results")):
        done = check("--evidence-file", file)
        assert (done.code, message in done.err) == (2, True)


def test_a_claim_that_takes_a_name_from_the_earlier_text_needs_review(cli):
    found = lines(cli("scan", "desk/speech.txt", "--json", "--evidence", HARBOUR))
    assert [(each["claim"], each["needs_review"]) for each in found] == list(
        zip(CLAIMS, [False, True, False], strict=True)
    )


def test_it_needs_review_at_the_desk_too_also_when_checked_again(model, tmp_path):
    store = Store(tmp_path)
    with closing(CheckQueue(model, None)) as queue:
        client = TestClient(create_app(queue, store, None), base_url="http://localhost", headers=ANA)

        def keep(path, **body):
            client.post(f"/page/tickets/{client.post(path, json=body).json()['ticket']}").raise_for_status()

        keep("/page/speeches", speech={"text": SPEECH})
        check_some_rows(store, queue)
        assert [each.result["needs_review"] for each in store.claims()] == [False, True, False]
        keep("/page/claims/2/checks", sources=[{"text": HARBOUR}])
        assert (store.claim(2).result["verdict"], store.claim(2).result["needs_review"]) == ("false", True)


def test_a_source_that_the_speaker_quotes_is_still_evidence(cli, desk):
    (desk / "harbour.txt").write_text(FERRY)
    assert lines(cli("scan", "desk/speech.txt", "--json", "--corpus", "desk"))[0]["evidence"][0]["text"] == FERRY


def test_the_page_marks_the_claims_and_keeps_text_as_text(cli, tmp_path):
    cli("scan", "desk/speech.txt", "--corpus", "desk", "--checked", "checked.csv", "--output", "page.html")
    page = (tmp_path / "page.html").read_text()
    assert f'<a class="mark false" href="#claim-1">{FERRY}' in page
    assert all(text in page for text in ("Good evening, friends.", HARBOUR, "A reason.", "Checked before", "&lt;b&gt;"))
    assert not any(text in page for text in ("<b>four", "javascript:", "<script", "src="))


def test_a_table_has_a_row_for_each_claim(cli, tmp_path):
    cli("scan", "desk/speech.txt", "--evidence", HARBOUR, "--checked", "checked.csv", "--output", "out.csv")
    rows = [row for _, row in read_table(tmp_path / "out.csv")]
    assert list(rows[0])[:6] == ["id", "claim", "quote", "place", "speaker", "claimline_verdict"]
    assert [row["claimline_checked_before"][:11] for row in rows] == ["False: The ", "", ""]


def test_a_text_without_claims_still_gets_its_output(cli, desk, tmp_path):
    (desk / "speech.txt").write_text("Thank you, and good night.")
    for name, text in (("page.html", "No sentence was found"), ("out.csv", "id,claim,quote")):
        assert "Found 0 claims" in cli("scan", "desk/speech.txt", "--output", name).err
        assert text in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--output", "page.pdf"), "End its name with one of .html"),
        (("--checked", "checked.csv", "--output", "checked.csv"), "is the input file"),
        (("--checked", "absent.csv"), "absent.csv is not a file or a folder"),
        (("--date", "soon"), "is not a date"),
    ],
)
def test_a_wrong_option_is_refused_before_a_model_loads(cli, monkeypatch, options, message):
    monkeypatch.delattr("claimline.cli.scan.open_model")
    done = cli("scan", "desk/speech.txt", *options)
    assert (done.code, message in done.err) == (2, True)


def test_a_text_past_the_limit_is_refused(cli, monkeypatch):
    monkeypatch.setattr(claims, "MAX_WORDS", 10)
    assert "words, and the limit is 10. Scan it in parts." in cli("scan", "desk/speech.txt").err


def test_a_version_without_a_spotter_says_so():
    old = LoadedModel.__new__(LoadedModel)
    old.name, old._manifest = "claimline/1 (cpu)", Manifest.model_construct(folders=["encoder"])
    with pytest.raises(InputError, match="too old to find the claims in a document"):
        old.spot([FERRY])


def test_the_workspace_s_reviews_count_until_they_are_taken_back(cli, model, tmp_path):
    store = Store(tmp_path)
    kept = store.add_single(single_request(FERRY, HARBOUR), model.check(FERRY, HARBOUR))
    assert lines(cli("check", FERRY, "--json"))[0]["earlier"] == []
    rate(store, kept.id, "mostly-true")
    (result,) = lines(cli("check", FERRY, "--json", "--checked", "checked.csv"))
    assert [(each["rating"], each["same"]) for each in result["earlier"]] == [("mostly-true", True), ("False", True)]
    assert result["verdict"] == "unverified"
    assert f"Earlier    [same claim] mostly-true: {FERRY}" in cli("check", FERRY).out
    rate(store, kept.id, None)
    assert lines(cli("check", FERRY, "--json"))[0]["earlier"] == []


def test_the_route_scans_a_text_or_a_file_and_sees_a_new_review(model, desk, tmp_path):
    store = Store(tmp_path)
    finder_for, archive_for = partial(FolderFinder, desk, warn=print), partial(open_archive, [Reviews(store.path)])
    with closing(CheckQueue(model, finder_for, archive_for)) as queue:
        client = TestClient(create_app(queue, store, None), base_url="http://localhost")
        found = client.post("/v1/scan", json={"text": SPEECH}).json()
        assert [each["claim"] for each in found] == CLAIMS
        assert {cited["source"] for each in found for cited in each["evidence"]} == {"harbour.txt"}

        client.post("/v1/check", json={"claim": FERRY, "keep": True})
        rate(store, 1, "false")
        file = {"file": base64.b64encode(SPEECH.encode()).decode(), "name": "speech.md"}
        listed = client.post("/v1/scan", json=file | {"list": True}).json()
        assert [(each["earlier"][0]["same"], "verdict" in each) for each in listed[:2]] == [
            (True, False),
            (False, False),
        ]

        for body in ({}, file | {"text": SPEECH}, file | {"name": None}, file | {"name": "a.pdf"}, {"text": " "}):
            assert client.post("/v1/scan", json=body).status_code == 422
        assert {"ScanResult", "Listed", "Earlier"} <= set(client.get("/openapi.json").json()["components"]["schemas"])
