"""A fact-checker's work on the page, from bringing it in to taking it away, in Chromium on a real server."""

import io
import re
import shutil
import subprocess
import zipfile
from datetime import datetime
from http.server import BaseHTTPRequestHandler
from urllib.parse import urljoin

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from openpyxl.comments import Comment
from playwright.sync_api import expect

from claimline.serving.reviews.store import Store
from claimline.serving.reviews.tokens import Tokens
from claimline.text.requests import single_request
from kept import HOSTILE, result_for, training_rows
from programs import CHECKOUT, free_port, listens, running, serving, wait_for
from reviewing import add_sheet, as_file, table
from running import scripted_server

FERRY, HARBOUR = "The ferry carries 900 people.", "The ferry carries 200 people."
DAM, AVERLY, CORRIN = "The dam stores 500 megalitres.", "It stores 300 megalitres.", "It stores 120 megalitres."
MINUTES = "\n\n".join(f"Item {at} of the list was read out, and no one had a word to say on it." for at in range(60))
STADIUM = "Our stadium holds 900 seats."
SPEECH = f"MAYOR ELLIS: Good evening. {STADIUM} Thank you.\n\nTOM REED: Let me answer that. We planted 4,000 trees."


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    (folder / "documents").mkdir()
    (folder / "documents/dams.md").write_text(
        f"# Report\n\n## Averly\n\n{AVERLY}\n\n{MINUTES}\n\n## Corrin\n\n{CORRIN}"
    )
    (folder / "documents/copy.txt").write_text(SPEECH)
    (folder / "checked.csv").write_text(f"claim,rating,url\n{DAM},Misleading,https://example.org/dam\n")
    with scripted_server(folder, "--corpus", "documents", "--checked", "checked.csv") as running:
        yield running


def test_a_fact_check_is_finished_and_all_of_it_reaches_the_exports_and_the_training_data(server, visit):
    ana = visit("Ana")
    ana.button("Paste a claim").click()
    form, claim = ana.page.locator("#paste-dialog"), "The tunnel cost 9 million."
    for label, text in {
        "Claim": claim,
        "Speaker": "Tom Reed",
        "Said on": "2024-03-05",
        "Address": "https://example.org/4",
        "Name of source 1": "Leaflet",
        "Text of source 1": "The old tunnel shut in 1990.",
    }.items():
        form.get_by_label(label).fill(text)
    form.locator(".files").set_input_files(as_file("minutes.md", b"# Minutes\n\nThe board met."))
    ana.sees("#paste-dialog .file", "minutes.md")
    ana.button("Check", "#paste-dialog").click()
    ana.sees("#heading", "Tom Reed5 March 2024example.org/4")
    expect(ana.page.locator(".source-list button")).to_contain_text(["Leaflet", "minutes.md"])

    ana.button("Reject").click()
    ana.sees("#correction", "Rejected by Ana")
    ana.button("Beside the point").click()
    ana.button("Add evidence and check again").click()
    ana.page.locator("#again-dialog").get_by_label("Name of source 1").fill("Accounts")
    ana.page.locator("#again-dialog").get_by_label("Text of source 1").fill("The tunnel cost 12 million.")
    ana.button("Check again").click()
    ana.sees(".reason", "the evidence says 12.")
    ana.sees("#finding", "Left out of this checkThe old tunnel")
    ana.sees("#correction", "Automatic")
    ana.button("Edit").click()
    ana.page.get_by_label("The corrected claim").fill(right := "The tunnel cost about 12 million.")
    ana.button("Approve this wording").click()
    ana.sees("#correction", "Edited by Ana")
    ana.page.keyboard.type("nRang the treasurer.")
    ana.page.keyboard.press("Escape")
    ana.rate("4")
    ana.sees("#standing", "Reviewed by Ana")

    (row,) = ana.rows()
    assert [row[f"claimline_review_{name}"] for name in ("rating", "by", "correction", "note")] == [
        "mostly-false",
        "Ana",
        right,
        "Rang the treasurer.",
    ]
    assert [row[f"claimline_review_{name}"][0]["source"] for name in ("beside_the_point", "added_evidence")] == [
        "Leaflet",
        "Accounts",
    ]
    (review,) = ana.claim_reviews(author="The Averly Post")
    said = review["itemReviewed"]
    assert (review["author"]["name"], review["reviewBody"]) == ("The Averly Post", "Rang the treasurer.")
    assert (said["author"]["name"], said["datePublished"], said["appearance"]["url"], said["correction"]) == (
        "Tom Reed",
        "2024-03-05",
        "https://example.org/4",
        right,
    )
    assert wait_for(lambda: training_rows(server.folder), 30)[0]["correction"] == right


def test_search_and_filters_reach_every_row_and_the_users_columns_show(server, visit):
    rows = [[f"The pier has {at} lamps.", f"It has {at + at % 2} lamps.", f"Ward {at}x"] for at in range(1, 121)]
    add_sheet(server, [["claim", "evidence", "Area"], *rows])
    ana = visit("Ana")
    ana.sees("#found", "60 claims")
    ana.page.get_by_label("State").select_option("all")
    ana.page.get_by_label("Page", exact=True).fill("3")
    ana.page.keyboard.press("Enter")
    ana.choose(rows[-1][0])
    ana.sees(".cells", "AreaWard 120x")
    ana.page.keyboard.type("/WARD 117x")
    ana.page.keyboard.press("Enter")
    ana.is_at(rows[116][0])
    ana.rate("3")
    ana.sees("#standing", "Reviewed by Ana")
    ana.page.get_by_label("Search this sheet").fill("")
    for label, value, count in [("Verdict", "false", 59), ("Verdict", "", 120), ("Reviewer", "Ana", 1)]:
        ana.page.get_by_label(label, exact=True).select_option(value)
        expect(ana.page.locator("#found")).to_have_text(f"{count} claim{'s' * (count > 1)}")
    ana.page.get_by_label("State").select_option("errors")
    ana.sees("#nothing", "No claim matches")


def test_each_passage_stands_apart_and_opens_in_its_source_at_its_place(server, visit):
    add_sheet(
        server,
        [
            ["claim", "evidence"],
            [DAM, ""],
            ["The tunnel is 4 km and the bridge is 2 km.", "The tunnel is 4 km. The bridge is 1 km."],
        ],
    )
    (ana := visit("Ana")).is_at(DAM)
    ana.sees("#finding > :first-child", "The claim says 500")
    expect(ana.page.locator(".passage blockquote")).to_have_text([AVERLY, CORRIN])
    expect(ana.page.locator(".earlier a").first).to_have_attribute("href", "https://example.org/dam")
    ana.button("dams.md, Corrin, paragraph 1").click()
    expect(ana.page.locator("mark.chosen")).to_be_in_viewport()
    expect(ana.page.locator(".block p")).to_contain_text(["Item 59", "Corrin", CORRIN])
    expect(ana.page.locator("#source-dialog")).not_to_contain_text(AVERLY)
    ana.button("Show earlier text").click()
    expect(ana.page.locator(".block p")).to_contain_text([AVERLY, "Item 30", CORRIN])
    ana.page.keyboard.press("Escape")
    ana.page.keyboard.press("j")
    expect(ana.page.locator(".parts li")).to_contain_text(
        ["TrueThe tunnel is 4 kmThe tunnel is 4 km.", "Falsethe bridge is 2 km.The bridge is 1 km."]
    )


def keep_result(server, claim, text, **fields):
    request = single_request(claim, text)
    kept = Store(server.folder).add_single(request, result_for(request, **fields))
    return f"#sheet={kept.sheet}&claim={kept.id}"


def test_a_passage_that_decides_a_part_is_not_also_shown_as_only_read(server, visit):
    """As the model gives it: the whole claim's evidence calls all but the deciding line neutral."""
    texts = [AVERLY, HARBOUR, STADIUM]

    def cited(at, stance):
        return {"text": texts[at], "source": "document 1", "stance": stance, "place": f"sentence {at + 1}"}

    parts = [
        {"text": "It stores 500 megalitres", "verdict": "false", "evidence": [cited(0, "refutes")]},
        {"text": "the ferry carries 200 people", "verdict": "true", "evidence": [cited(1, "supports")]},
    ]
    evidence = [cited(0, "refutes"), cited(1, "neutral"), cited(2, "neutral")]
    claim = "It stores 500 megalitres and the ferry carries 200 people."
    ana = visit("Ana", keep_result(server, claim, " ".join(texts), parts=parts, evidence=evidence))
    expect(ana.page.locator(".passage blockquote")).to_have_text(texts)
    ana.button("document 1, sentence 1").click()
    expect(ana.page.locator("mark.supports")).to_have_text(HARBOUR)


def test_what_a_claim_leaves_out_is_shown_once_with_its_source(server, visit):
    evidence = [{"text": HARBOUR, "source": "document 1", "stance": "neutral", "place": "sentence 1"}]
    parts = [{"text": FERRY, "verdict": "half-true", "evidence": evidence}]
    ana = visit("Ana", keep_result(server, FERRY, HARBOUR, parts=parts, evidence=evidence, omitted=HARBOUR))
    ana.sees("#finding", f"What the claim leaves out{HARBOUR}Neutraldocument 1, sentence 1")
    expect(ana.page.locator("#finding blockquote")).to_have_count(1)


def test_a_sentence_keeps_its_number_when_one_before_it_is_left_out(visit):
    ana = visit("Ana")
    ana.paste("The tunnel cost 9 million.", "We met at noon. The old tunnel shut in 1990. The tunnel cost 12 million.")
    ana.button("Beside the point", ".passage:has-text('1990')").click()
    ana.button("Add evidence and check again").click()
    ana.button("Check again").click()
    ana.sees("#finding", "Left out of this check")
    ana.sees(".passage:has-text('12 million')", "document 1, sentence 3")


def test_a_result_of_the_first_release_with_no_reason_parts_or_place_is_shown_and_rated(server, visit):
    argued = [{"text": "It is fewer.", "source": "document 1", "aligned": False}]
    ana = visit("Ana", keep_result(server, FERRY, HARBOUR, arguments=argued, correction=HARBOUR))
    ana.sees(".passage", f"{HARBOUR}Refutesdocument 1")
    assert not re.search("undefined|null|NaN", ana.page.locator("#reading").text_content())
    ana.button("document 1", ".passage").click()
    ana.sees("mark.chosen", HARBOUR)
    ana.page.keyboard.press("Escape")
    ana.rate("a")
    ana.sees("#standing", "Reviewed by Ana")
    (row,) = ana.rows()
    assert (row["claimline_reason"], row["claimline_source"]) == (None, "document 1")


def test_a_speech_is_shown_with_its_claims_marked_and_is_never_its_own_evidence(visit):
    ana = visit("Ana")
    ana.button("Scan a speech").click()
    ana.page.locator(".speech-file").set_input_files(as_file("debate.txt", SPEECH.encode()))
    ana.page.locator("#scan-dialog .files").set_input_files(as_file("plan.txt", b"The stadium holds 200 seats."))
    expect(ana.page.locator("#scan-dialog .file")).to_have_count(2)
    ana.button("Find the claims").click()
    marks = ana.page.locator("#speech a")
    expect(marks).to_have_text([f"{STADIUM} False", "We planted 4,000 trees. Unverified"])
    ana.sees("#speech", "MAYOR ELLISGood evening.")
    marks.last.click()
    ana.sees("#heading", "TOM REED")
    ana.rate("2")
    ana.sees("#speech", "✓ Mostly true")
    assert [(row["speaker"], row["claimline_review_rating"]) for row in ana.rows()] == [
        ("MAYOR ELLIS", None),
        ("TOM REED", "mostly-true"),
    ]


def test_a_sheets_columns_are_picked_from_a_list_and_its_problems_named_at_once(visit):
    ana = visit("Ana")
    rows = [["What was said", "Basis", "id"], [FERRY, HARBOUR, "a"], ["", "x", "b"], [DAM, "", "a"]]
    ana.page.set_input_files("#file", as_file("week.csv", table(rows)))
    ana.sees(".problems", "Choose the column that holds the claims.")
    ana.sees(".rows", FERRY)
    expect(ana.page.locator("#upload-dialog .primary")).to_be_disabled()
    ana.page.locator("#upload-dialog [name=claim]").select_option("What was said")
    expect(ana.page.locator(".problems p")).to_contain_text(["Row 3: The claim is blank.", "Row 4: An earlier row has"])
    ana.page.locator("#upload-dialog [name=evidence]").select_option("Basis")
    ana.button("Check 3 rows").click()
    ana.sees("#finding", HARBOUR)


def desk_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    cells, header = book.active, ["id", "claim", "evidence", "speaker", "said on", "reach", "link"]
    for row in (["Week 9"], [], header, ["007", FERRY, HARBOUR, "a leaflet", datetime(2024, 3, 5), 0.125, "the post"]):
        cells.append(row)
    cells["B4"].comment, cells["G4"].hyperlink = Comment("Ask the operator.", "Desk"), "https://example.org/4"
    cells["E4"].number_format, cells["F4"].number_format = "d mmm yyyy", "0.0%"
    book.create_sheet("Notes")["A1"] = "=COUNTA(Sheet!B4:B99)"
    book.save(file)
    return file.getvalue()


def twice_round(ana, workbook):
    """The download after a review, and the download of that when it has been uploaded again."""
    ana.upload("desk.xlsx", workbook)
    ana.sees("#heading", "a leaflet5 March 2024example.org/4")
    ana.rate("a")
    ana.sees("#counts", "1 reviewed")
    first = ana.download(".xlsx")
    ana.upload("again.xlsx", first)
    return first, ana.download(".xlsx")


def contents(workbook):
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    return {
        (sheet.title, cell.coordinate): (
            cell.value,
            cell.number_format.replace("\\", ""),
            cell.hyperlink and cell.hyperlink.target,
            cell.comment and cell.comment.text,
        )
        for sheet in book
        for row in sheet
        for cell in row
        if cell.value is not None
    }


def test_a_workbook_goes_round_and_round_unchanged(visit):
    first, second = twice_round(visit("Ana"), given := desk_workbook())
    assert contents(given).items() < contents(first).items()
    assert contents(first)["Sheet", "I4"][0] == "false"
    sheets = (zipfile.ZipFile(io.BytesIO(each)).read("xl/worksheets/sheet1.xml") for each in (first, second))
    assert len(set(sheets)) == 1


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_libreoffice_finds_all_that_a_reviewed_workbook_had(visit, tmp_path):
    first, second = twice_round(visit("Ana"), given := desk_workbook())
    files = {"given": given, "first": first, "second": second}
    for name, content in files.items():
        (tmp_path / f"{name}.xlsx").write_bytes(content)
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to"]
    subprocess.run([*command, "xlsx", "--outdir", "out", *(f"{name}.xlsx" for name in files)], cwd=tmp_path, check=True)
    given, first, second = (contents((tmp_path / f"out/{name}.xlsx").read_bytes()) for name in files)
    assert given.items() < first.items() == second.items()
    assert {"Ana", "claimline_review_rating"} < {value for value, *_ in first.values()}


NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
    server {{ listen 127.0.0.1:{port}; location / {{ return 404; }} {location} }}
}}
"""


def test_the_page_works_under_a_path_behind_nginx_with_a_token_for_each_reviewer(server, visit, tmp_path):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    (documented,) = re.findall(r"^location .*", (CHECKOUT / "docs/reference/serving.md").read_text(), re.MULTILINE)
    location = documented.replace("/desk/", "/news/desk/").replace("http://127.0.0.1:8400", server.url)
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=(port := free_port()), location=location))
    tokens = Tokens(server.folder)

    def from_the_network(**headers):
        """Over plain HTTP to any name but loopback's, a browser sends Origin and no Sec-Fetch-Site."""
        headers |= {"Host": "desk.test:8080", "Origin": "http://desk.test:8080"}
        return server.client.post(f"http://127.0.0.1:{port}/news/desk/page/leaving", headers=headers)

    try:
        with running(nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr", log=tmp_path / "log"):
            wait_for(lambda: listens(port), 30)
            assert "set CLAIMLINE_TOKEN" in from_the_network().json()["error"]
            token = tokens.add("Zoë Okafor")
            assert from_the_network(Authorization=f"Bearer {token}").status_code == 204
            zoe = visit("Somebody else", "news/desk", f"http://127.0.0.1:{port}")
            zoe.page.get_by_label("Your token").fill(token)
            zoe.page.keyboard.press("Enter")
            zoe.sees("#reviewer", "Zoë Okafor")
            zoe.upload("a.csv", table([["claim", "evidence"], [FERRY, HARBOUR], [DAM, AVERLY]]))
            zoe.is_at(FERRY)
            zoe.rate("5")
            zoe.is_at(DAM)
            assert [each["contributor"]["name"] for each in zoe.claim_reviews()] == ["Zoë Okafor"]
            assert "/news/desk/#sheet=" in zoe.page.url
            page, signed = f"http://127.0.0.1:{port}/news/desk/", {"Authorization": f"Bearer {token}"}
            kept = server.client.post(f"{page}v1/check", json={"claim": STADIUM, "keep": True}, headers=signed)
            zoe.page.goto(urljoin(str(kept.url), kept.headers["location"]))
            zoe.is_at(STADIUM)
            description = server.client.get(f"{page}openapi.json")
            assert urljoin(str(description.url), description.json()["servers"][0]["url"]) == page
            tokens.revoke("Zoë Okafor")
            zoe.sees("#token-dialog", "That token is not this server's.")
    finally:
        (server.folder / "reviews/tokens.json").unlink(missing_ok=True)


@pytest.mark.parametrize(("width", "colours"), [(1366, "light"), (360, "dark")])
def test_axe_finds_no_serious_fault_on_any_screen_and_none_is_too_wide(server, visit, width, colours):
    ana = visit(None, viewport={"width": width, "height": 760}, color_scheme=colours)
    page, axe = ana.page, Axe()
    page.evaluate(axe.axe_script)

    def examine(shown, *, close=False):
        expect(page.locator(shown).first).to_be_visible()
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if close:
            page.keyboard.press("Escape")

    examine("#name-dialog")
    page.keyboard.type("Ana\n")
    page.set_input_files(
        "#file", as_file("a.csv", table([["claim", "link"], [DAM, "https://example.org/" + "a" * 99], ["", "x"]]))
    )
    examine(".problems p")
    ana.button("Check 2 rows").click()
    ana.is_at(DAM)
    page.route("**/steps", lambda route: route.abort(), times=1)
    ana.rate("5")
    examine("#unsaved .banner")
    ana.button("Try again").click()
    page.locator("button.where").first.click()
    examine("mark.chosen", close=True)
    ana.button("Download").click()
    examine("#download-dialog", close=True)
    ana.button("Delete").click()
    examine("#nothing button")
    ana.button("Scan a speech").click()
    page.get_by_label("Text of the speech").fill(SPEECH)
    ana.button("Add a text", "#scan-dialog").click()
    examine("#scan-dialog")
    ana.button("Find the claims").click()
    ana.is_at(STADIUM)
    if width < 800:
        ana.button("Find a claim").click()
    examine("#speech a")


def test_markup_in_a_claim_a_document_a_column_or_a_name_stays_text(visit):
    text, name = " ".join(HOSTILE), "<img src=x onerror=alert(1)>"
    ana = visit(name)
    header = ["id", "claim", "evidence", "url", name]
    ana.upload(f"{name}.csv", table([header, ["<b>1</b>", text, text, "javascript:window.ran=1", text]]))
    ana.page.get_by_label("State").select_option("all")
    ana.is_at(text)
    ana.rate("5")
    ana.sees("#standing", f"Reviewed by {name}")
    ana.sees("#heading", "Claim <b>1</b>")
    ana.sees(".cells", f"javascript:window.ran=1{name}{text}")
    assert ana.page.locator("main script, main img, #heading b, a[href^=javascript]").count() == 0
    assert ana.page.evaluate("window.ran") is None


class OtherSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


def test_another_sites_page_cannot_add_a_sheet(server, visit):
    page = visit("Ana").page
    send = "url => fetch(url, {method: 'POST', mode: 'no-cors', body: 'claim\\nTaxes rose.'}).catch(() => {})"
    with serving(OtherSite) as url:
        page.goto(url)
        page.evaluate(send, f"{server.url}/page/sheets?name=a.csv")
    assert server.client.get("/page/state").json()["sheets"] == []
    page.goto(server.url)
    page.evaluate(send, f"{server.url}/page/sheets?name=a.csv")
    assert len(server.client.get("/page/state").json()["sheets"]) == 1
