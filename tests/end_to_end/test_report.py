"""The report of a real run: its counts, and its page in a browser."""

import json
import re

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe

from claimline.evaluation.counts import UNEXPLAINED, counts_in
from running import chromium

WIDER_THAN_THE_SCREEN = "document.documentElement.scrollWidth > innerWidth"
# What a screen reader could not name, or the keyboard not reach.
FAULTS = """() => [
    ...[...document.querySelectorAll("table")].filter(table =>
        !table.caption?.textContent.trim() || !table.querySelector("th") || table.parentElement.tabIndex !== 0),
    ...[...document.querySelectorAll("th")].filter(cell => !cell.scope || !cell.textContent.trim()),
    ...[...document.querySelectorAll("svg")].filter(chart => !chart.getAttribute("aria-label")),
    ...document.querySelectorAll("[role=img] a"),
    ...[...document.querySelectorAll("a")].filter(link => !document.querySelector(link.getAttribute("href"))),
].map(element => element.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def page(real):
    with chromium() as browser:
        opened = browser.new_page(viewport={"width": 320, "height": 640})
        opened.goto((real.workspace / "reports" / "index.html").as_uri())
        yield opened


def test_every_row_that_a_stage_read_is_kept_or_left_out_for_a_reason(real):
    counts = counts_in(real.workspace)
    assert [(each.stage, each.what, each.read) for each in counts] == [
        (each.stage, each.what, each.kept + each.lost) for each in counts
    ]
    assert UNEXPLAINED not in {group.reason for each in counts for group in each.left_out}
    trained = {"train_retriever", "train_checker", "train_detector", "read_evidence", "tag_roles", "give_verdicts"}
    assert trained <= {each.stage for each in counts}
    metrics = json.loads((real.workspace / "reports" / "metrics.json").read_text())
    assert sum(each.kept for each in counts if each.stage == "read_evidence") == metrics["training"]["judge"]["rows"]


def test_the_detectors_count_starts_from_all_its_training_claims_and_names_those_that_it_never_saw(real):
    (count,) = (each for each in counts_in(real.workspace) if each.stage == "train_detector")
    claims = pd.read_parquet(real.workspace / "data/topics/claims.parquet").query(
        "split == 'train' and trains_detector"
    )
    learned = pd.read_parquet(real.workspace / "models/detector/trained_on.parquet")["key"]
    unseen = set(claims.loc[~claims["key"].isin(learned), "id"])
    assert count.read == len(claims)
    assert set() < unseen <= {claim for group in count.left_out for claim, _ in group.rows}


def test_the_counts_on_the_page_add_up_and_each_left_out_row_is_listed(page):
    def numbers(texts):
        return [int(re.match(r"[\d,]+", text)[0].replace(",", "")) for text in texts]

    for row in page.locator(".counts tbody tr").all():
        read, kept, left_out = numbers(row.locator("td").all_text_contents())
        assert read == kept + left_out
    left_out = sum(numbers(page.locator(".counts td:last-child").all_text_contents()))
    assert left_out == page.locator(".ids code").count() > 0


def test_the_page_says_which_version_and_run_it_is_of(page):
    stamp = dict(zip(*(page.locator(f".stamp {tag}").all_text_contents() for tag in ("dt", "dd")), strict=True))
    assert stamp["Version"] == "1, the champion"
    assert re.fullmatch(r"\d{4}-\d\d-\d\d, \d\d:\d\d UTC", stamp["Registered"])
    assert re.fullmatch(r"[\da-f-]{36}", stamp["Prefect run"])


def test_the_page_works_by_keyboard_at_a_phones_width_and_names_its_parts(page):
    contents = page.get_by_role("navigation", name="Contents").get_by_role("link")
    assert contents.all_text_contents() == page.locator("h2").all_text_contents()
    for _ in range(contents.all_text_contents().index("Gates") + 1):
        page.keyboard.press("Tab")
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#gates ~ details").first.get_attribute("open") is not None
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert (page.evaluate(WIDER_THAN_THE_SCREEN), page.evaluate(FAULTS)) == (False, [])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault(page, scheme):
    page.emulate_media(color_scheme=scheme)
    # Only some, since axe takes long over thousands of rows.
    page.evaluate("document.querySelectorAll('details').forEach((each, at) => each.open = at % 6 === 0)")
    assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []
