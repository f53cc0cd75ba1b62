"""The review page in Chromium, with a real model and a folder to search. tests/serving has the page's mechanics."""

import pytest
from playwright.sync_api import expect

from kept import training_rows
from programs import wait_for
from reviewing import reviewer_at
from running import chromium, claimline_server, copy_registry

FERRY = "The ferry to Averly carries 900 passengers a day."
HARBOUR = "The ferry to Averly carries 200 passengers a day."
TIMETABLE = "The ferry to Averly leaves at noon."


@pytest.fixture
def server(real, tmp_path):
    copy_registry(real.workspace, tmp_path)
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents" / "harbour.txt").write_text(f"The board met on Tuesday. {HARBOUR}")
    with claimline_server(tmp_path, "--corpus", "documents", XDG_CACHE_HOME=str(tmp_path / "cache")) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


def test_a_pasted_claim_shows_the_models_result_and_accepting_it_trains_the_next(server):
    result = server.client.post("/v1/check", json={"claim": FERRY, "evidence": TIMETABLE}).json()
    with chromium() as browser, reviewer_at(browser, server.url, "Ana") as ana:
        ana.paste(FERRY, TIMETABLE)
        ana.is_at(FERRY)
        expect(ana.page.locator(".answer .badge")).to_have_text(result["verdict"].replace("-", " ").capitalize())
        ana.sees(".reason", result["reason"])
        assert set(ana.page.locator(".passage blockquote").all_text_contents()) >= {
            each["text"] for each in result["evidence"]
        }
        shares = [int(text.removesuffix("%")) / 100 for text in ana.page.locator(".chances dd").all_text_contents()]
        assert shares == pytest.approx(list(result["probabilities"].values()), abs=0.006)
        assert bool(ana.page.locator("ins, del").count()) == bool(result["correction"])

        ana.page.locator(".passage", has_text=HARBOUR).first.get_by_role("button", name="harbour.txt").click()
        ana.sees("#source-dialog .text", "The board met on Tuesday.")
        ana.sees("mark.chosen", HARBOUR)
        ana.page.keyboard.press("Escape")
        ana.rate("a")
        ana.sees("#counts", "1 checked, 1 reviewed")
    assert [row["rating"] for row in wait_for(lambda: training_rows(server.folder), 30)] == [result["verdict"]]
