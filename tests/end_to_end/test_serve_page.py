"""The review page in Chromium, on a real server that searches a folder."""

import csv
import io
import json
from http.server import BaseHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from kept import HOSTILE, training_rows
from programs import serving
from running import chromium, claimline_server, copy_registry

FERRY = "The ferry to Averly carries 900 passengers a day."
HARBOUR = "The ferry to Averly carries 200 passengers a day."


@pytest.fixture(scope="module")
def server(real, tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    copy_registry(real.workspace, folder)
    (folder / "documents").mkdir()
    (folder / "documents" / "harbour.txt").write_text(f"The board met on Tuesday. {HARBOUR}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        with claimline_server(folder, "--corpus", "documents") as running:
            yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, server):
    for sheet in server.client.get("/page/state").json()["sheets"]:
        server.client.delete(f"/page/sheets/{sheet['id']}").raise_for_status()
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page.goto(server.url)
        expect(page.locator("#welcome")).to_be_visible()
        yield page
    assert faults == []


def upload(page, rows, name="claims.csv"):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    page.set_input_files("#file", {"name": name, "mimeType": "text/csv", "buffer": text.getvalue().encode()})


def download(page, label):
    page.select_option("#format", label=label)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    return started.value.path().read_text(encoding="utf-8-sig")


def test_a_sheet_of_bare_claims_is_reviewed_by_keyboard_and_downloaded(page, server):
    claims = ["Comets glow greenish.", FERRY, "Violins sound sweeter indoors."]
    upload(page, [["Desk", "Statement"], *zip(["007", "b", "c"], claims, strict=True)])
    expect(page.locator("#reading-dialog [role=alert]")).to_contain_text("claims.csv has no column named claim")
    page.get_by_label("Column for claim").fill("Statement")
    page.keyboard.press("Enter")
    expect(page.locator("#counts")).to_have_text("3 checked, 0 reviewed")
    heading = page.locator("#claim h2")
    expect(heading).to_have_text(claims[0])
    expect(page.locator(".answer")).to_have_text("UnverifiedNeeds review")

    page.get_by_label("All").check()
    page.keyboard.press("a")
    expect(heading).to_have_text(FERRY)
    expect(page.locator("figure")).to_contain_text("harbour.txt")
    page.keyboard.press("6")
    expect(heading).to_have_text(claims[2])
    (row,) = training_rows(server.folder)
    assert (row["claim"], row["rating"], HARBOUR in row["evidence"][0]) == (FERRY, "pants-on-fire", True)
    page.keyboard.press("u")
    expect(heading).to_have_text(FERRY)
    assert training_rows(server.folder) is None
    page.keyboard.press("4")
    expect(heading).to_have_text(claims[2])
    page.keyboard.press("k")
    expect(heading).to_have_text(FERRY)

    page.reload()
    expect(page.get_by_role("button", pressed=True)).to_contain_text("Mostly false")
    rows = list(csv.DictReader(io.StringIO(download(page, ".csv"))))
    assert [(row["Desk"], row["Statement"], row["claimline_review_rating"]) for row in rows] == [
        ("007", claims[0], "unverified"),
        ("b", FERRY, "mostly-false"),
        ("c", claims[2], ""),
    ]
    graph = json.loads(download(page, "ClaimReview"))["@graph"]
    assert [each["creativeWorkStatus"] for each in graph] == ["Reviewed", "Reviewed", "Automatic"]

    page.get_by_label("Needs review").check()
    page.locator("#claims button", has_text=claims[2]).click()
    expect(heading).to_have_text(claims[2])
    page.keyboard.press("0")
    expect(heading).to_have_text("Nothing is waiting for review")


def test_a_pasted_claim_shows_its_result_and_accepting_stores_the_verdict(page, server):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="Paste a claim").click()
    page.locator("#paste-dialog [name=claim]").fill(FERRY)
    page.locator("#paste-dialog [name=evidence]").fill(HARBOUR)
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("#claim h2")).to_have_text(FERRY)
    result = server.client.post("/v1/check", json={"claim": FERRY, "evidence": HARBOUR}).json()
    expect(page.locator(".answer .badge")).to_have_text(result["verdict"].replace("-", " ").capitalize())
    assert result["evidence"]
    assert sorted(page.locator("figure mark").all_text_contents()) == sorted(
        each["stance"] + each["text"] for each in result["evidence"]
    )
    shares = [int(text.removesuffix("%")) / 100 for text in page.locator(".chances dd").all_text_contents()]
    assert shares == pytest.approx(list(result["probabilities"].values()), abs=0.006)
    assert page.locator("#claim li bdi").all_text_contents() == [each["text"] for each in result["arguments"]]
    assert bool(page.locator("ins, del").count()) == bool(result["correction"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#counts")).to_have_text("1 checked, 1 reviewed")
    assert [row["rating"] for row in training_rows(server.folder)] == [result["verdict"]]


def test_markup_in_a_claim_a_document_or_a_file_name_stays_text(page):
    text, name = " ".join(HOSTILE), "<img src=x onerror=alert(1)>.csv"
    upload(page, [["id", "claim", "evidence"], ["<b>1</b>", text, text]], name)
    expect(page.locator("#counts")).to_have_text("1 checked, 0 reviewed")
    page.get_by_label("All").check()
    expect(page.locator("#claim h2")).to_have_text(text)
    expect(page.locator("#sheet")).to_contain_text(name)
    expect(page.locator("#claim")).to_contain_text("Claim <b>1</b>")
    expect(page.locator("figure blockquote").first).to_contain_text("<script>")
    assert page.locator("main script, main img, #claim b").count() == 0
    assert page.evaluate("window.ran") is None


class OtherSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


def test_another_sites_page_cannot_add_a_sheet(page, server):
    with serving(OtherSite) as url:
        page.goto(url)
        send = "url => fetch(url, {method: 'POST', mode: 'no-cors', body: 'claim\\nTaxes rose.'}).catch(() => {})"
        page.evaluate(send, f"{server.url}/page/sheets?name=a.csv")
    assert server.client.get("/page/state").json()["sheets"] == []
    page.goto(server.url)
    page.evaluate(send, f"{server.url}/page/sheets?name=a.csv")
    assert len(server.client.get("/page/state").json()["sheets"]) == 1
