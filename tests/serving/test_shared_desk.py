"""The ways in which a page can lose or confuse a team's work, each tried in Chromium on a real server."""

import csv
import io

import pytest
from playwright.sync_api import expect

from claimline.serving.reviews.store import Store
from programs import free_port
from reviewing import add_sheet, as_file, table
from running import scripted_server

FERRY, MILL, LIBRARY = CLAIMS = [
    "The ferry carries 900 people.",
    "The mill employs 80 weavers.",
    "The library opened in 1950.",
]
EVIDENCE = ["The ferry carries 200 people.", "The mill employs 8 weavers.", "The library opened in 1962."]
ROWS = [["claim", "evidence"], *zip(CLAIMS, EVIDENCE, strict=True)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with scripted_server(tmp_path_factory.mktemp("shared")) as running:
        yield running


@pytest.fixture
def ana(server, visit):
    add_sheet(server, ROWS)
    (ana := visit("Ana")).is_at(FERRY)
    return ana


@pytest.fixture
def ben(ana, visit):
    """At the claim that Ana has open."""
    (ben := visit("Ben", "#" + ana.page.url.partition("#")[2])).is_at(FERRY)
    return ben


def ratings(server):
    return [each.review and (each.review.rating, each.review.reviewer) for each in Store(server.folder).claims()]


def history(server):
    store = Store(server.folder)
    steps = (step for each in store.claims() for step in store.with_history(each.id)[1])
    return [(step.author, step.kind, step.value and step.value["rating"]) for step in steps]


@pytest.mark.parametrize(
    ("choice", "stands", "kind"),
    [("Use mine", ("true", "Ben"), "change"), ("Keep theirs", ("false", "Ana"), "dissent")],
)
def test_the_second_to_rate_is_told_who_rated_and_how_and_chooses(server, ana, ben, choice, stands, kind):
    ana.rate("5")
    ana.is_at(MILL)
    ben.rate("1")
    ben.sees("#conflict-title", "Ana has already rated")
    expect(ben.page.locator("#conflict-sides dd")).to_have_text(["False", "True"])
    assert ratings(server)[0] == ("false", "Ana")
    ben.button(choice).click()
    ben.is_at(LIBRARY)
    assert (ratings(server)[0], history(server)) == (stands, [("Ana", "change", "false"), ("Ben", kind, "true")])
    ben.choose(FERRY)
    expect(ben.page.locator(".history li")).to_contain_text(["Ben: rated true", "Ana: rated false"])


def test_undo_takes_back_only_ones_own_last_step(server, ana, ben):
    ana.rate("5")
    ana.is_at(MILL)
    expect(ben.page.locator("#undo")).to_be_disabled()
    ben.rate("1")
    ben.button("Use mine").click()
    ben.is_at(LIBRARY)
    ana.page.keyboard.press("u")
    ana.sees("#problem", "Nothing is undone, because Ben has changed it since.")
    assert ratings(server)[0] == ("true", "Ben")
    ben.page.keyboard.press("u")
    ben.sees("#standing", "Reviewed by Ana")
    assert ratings(server) == [("false", "Ana"), None, None]


def test_a_colleagues_change_shows_within_seconds_and_spares_what_is_being_typed(ana, ben):
    ben.page.get_by_label("Note").press_sequentially("Half a th")
    for key, rating in (("5", "False"), ("3", "Half true")):
        ana.choose(FERRY)
        ana.rate(key)
        ana.is_at(MILL)
        expect(ben.page.locator(".reviewed .badge")).to_have_text(rating, timeout=8000)
    ben.sees("#claims [aria-current]", "Half true✓ Ana")
    ben.page.keyboard.type("ought")
    expect(ben.page.get_by_label("Note")).to_have_value("Half a thought")


def test_a_downloaded_sheet_that_is_uploaded_again_keeps_its_reviews(ana, visit):
    ana.rate("4")
    ana.is_at(MILL)
    file, ben = ana.download(".csv"), visit("Ben")
    ben.page.set_input_files("#file", as_file("again.csv", file))
    ben.sees("#upload-dialog", "Reviews that the file already has are kept: 1.")
    ben.button("Check 3 rows").click()
    ben.sees("#sheet option:checked", "again.csv")
    ben.sees("#counts", "3 checked, 1 reviewed")
    ben.is_at(MILL)
    ben.rate("5")
    ben.is_at(LIBRARY)
    rows = csv.DictReader(io.StringIO(ben.download(".csv").decode("utf-8-sig")))
    assert [(row["claimline_review_rating"], row["claimline_review_by"]) for row in rows] == [
        ("mostly-false", "Ana"),
        ("false", "Ben"),
        ("", ""),
    ]


def test_a_double_click_or_a_double_press_is_one_rating(server, ana):
    ana.button("False").dblclick(delay=80)
    ana.is_at(MILL)
    # The second press comes at the worst moment, just as the next claim is drawn.
    press = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '1', bubbles: true}))"
    ana.page.evaluate(f"addEventListener('claimshown', () => setTimeout(() => {press}, 100), {{once: true}})")
    ana.rate("1")
    ana.is_at(LIBRARY)
    expect(ana.page.locator("#accept")).to_have_attribute("aria-disabled", "false")
    assert history(server) == [("Ana", "change", "false"), ("Ana", "change", "true")]


def test_a_rating_while_the_server_is_down_is_plainly_not_saved_and_can_be_tried_again(visit, tmp_path):
    port = str(free_port())
    with scripted_server(tmp_path, "--port", port) as first:
        add_sheet(first, ROWS)
        (ana := visit("Ana", url=first.url)).is_at(FERRY)
    ana.rate("5")
    ana.sees("#unsaved", "Not saved. Claim 1-1: rated false. The server does not answer.")
    ana.sees("#offline", "The server does not answer.")
    ana.is_at(FERRY)
    assert (ana.page.get_by_role("button", pressed=True).count(), ana.page.locator("#status").inner_text()) == (0, "")
    with scripted_server(tmp_path, "--port", port) as second:
        ana.button("Try again").click()
        ana.is_at(MILL)
        expect(ana.page.locator("#unsaved")).to_be_empty()
        assert history(second) == [("Ana", "change", "false")]


def test_a_rating_whose_answer_was_lost_is_kept_once(server, ana):
    ana.page.route("**/steps", lambda route: (route.fetch(), route.abort()), times=1)
    ana.rate("5")
    ana.button("Try again").click()
    ana.is_at(MILL)
    assert history(server) == [("Ana", "change", "false")]


def lose_answer(reviewer, pattern):
    """The server does the work, and the page hears nothing of it."""

    def lose(route):
        # Playwright cannot read a body that is a file.
        route.fetch(post_data=route.request.post_data_buffer or table(ROWS))
        route.abort()

    reviewer.page.route(pattern, lose, times=1)


def test_an_upload_whose_answer_was_lost_is_kept_once_and_a_later_one_is_a_new_sheet(server, visit):
    lose_answer(ana := visit("Ana"), "**/page/sheets?*")
    ana.page.set_input_files("#file", as_file("a.csv", table(ROWS)))
    ana.button("Check 3 rows").click()
    ana.button("Try again", "#upload-dialog").click()
    expect(ana.page.locator("#upload-dialog")).to_be_hidden()
    assert [each.claims for each in Store(server.folder).sheets()] == [3]
    ana.upload("a.csv", table(ROWS))
    assert [each.claims for each in Store(server.folder).sheets()] == [3, 3]


def test_a_speech_or_added_evidence_whose_answer_was_lost_is_kept_once(server, visit):
    def send_twice(label, dialog):
        lose_answer(ana, "**/page/tickets/*")
        ana.button(label, dialog).click()
        ana.sees(f"{dialog} .failure", "The server does not answer.")
        ana.button(label, dialog).click()
        expect(ana.page.locator(dialog)).to_be_hidden()

    (ana := visit("Ana")).button("Scan a speech").click()
    ana.page.get_by_label("Text of the speech").fill(FERRY)
    send_twice("Find the claims", "#scan-dialog")
    ana.button("Add evidence and check again").click()
    ana.page.locator("#again-dialog").get_by_label("Text of source 1").fill(EVIDENCE[0])
    send_twice("Check again", "#again-dialog")
    assert len(Store(server.folder).sheets()) == 1
    assert [[each.text for each in claim.added] for claim in Store(server.folder).claims()] == [EVIDENCE[:1]]


def test_a_second_try_is_a_new_sheet_if_it_differs_or_the_first_was_deleted(server, visit):
    def upload(rows=ROWS, **columns):
        form = {"name": "a.csv", "key": "same", **columns}
        return server.client.post("/page/sheets", params=form, content=table(rows)).json()["id"]

    first, store = upload(), Store(server.folder)
    assert [upload(), upload(ROWS[:2]), upload(claim="evidence")] == [first, first + 1, first + 2]
    store.delete(store.sheet(first), "Ana")
    assert upload() == first + 3


def test_a_correction_that_nobody_approved_is_marked_as_automatic(ana):
    ana.sees("#correction", "Automatic: nobody has approved it")
    ana.rate("5")
    ana.is_at(MILL)
    ana.button("Approve").click()
    ana.rate("5")
    ana.is_at(LIBRARY)
    assert [(row["claimline_correction_status"], row["claimline_review_correction"]) for row in ana.rows()[:2]] == [
        ("automatic", None),
        ("approved", EVIDENCE[1]),
    ]
    assert [each["itemReviewed"].get("correction") for each in ana.claim_reviews()] == [None, EVIDENCE[1]]


def test_after_an_undo_a_correction_names_the_author_of_the_wording_that_stands(ana, ben):
    ana.button("Approve").click()
    ben.sees("#correction", "Approved by Ana")
    ben.button("Edit").click()
    ben.page.get_by_label("The corrected claim").fill("The ferry carries about 200 people.")
    ben.button("Approve this wording").click()
    ben.sees("#correction", "Edited by Ben")
    ben.page.keyboard.press("u")
    ben.sees("#correction", "Approved by Ana")


def test_after_the_sheet_menu_keys_act_on_the_claim_in_view(server, visit):
    first = add_sheet(server, ROWS[:3])
    other = add_sheet(server, [ROWS[0], ROWS[3]], "other.csv")
    (ana := visit("Ana")).is_at(LIBRARY)
    menu = ana.page.get_by_label("Sheet", exact=True)
    menu.focus()
    ana.page.keyboard.press("ArrowDown")
    ana.is_at(FERRY)
    ana.rate("5")
    ana.is_at(MILL)
    assert ratings(server) == [("false", "Ana"), None, None]
    # The menu would take these as the start of the other sheet's name.
    ana.page.keyboard.type(f"{other}.")
    expect(menu).to_be_focused()
    expect(menu).to_have_value(str(first))


def test_a_deleted_sheet_and_a_wrong_link_get_a_message_and_a_deletion_can_be_undone(server, ana, ben):
    link, other = ana.page.url, add_sheet(server, ROWS[:2], "other.csv")
    ana.rate("5")
    ana.button("Delete").click()
    ben.sees("#nothing", "claims.csv is deletedAna deleted it on")
    ben.page.reload()
    ben.sees("#nothing", "claims.csv is deleted")
    for place, message in [
        ("sheet=9999", "There is no sheet 9999"),
        (f"sheet={other}&{link.partition('&')[2]}", "other.csv has no checked claim"),
        ("shet=1", "This link names no sheet"),
    ]:
        ben.page.goto(f"{server.url}/#{place}")
        ben.sees("#nothing", message)
        expect(ben.page.locator("#answers")).to_be_hidden()
    ana.button("Restore it").click()
    ana.sees("#counts", "3 checked, 1 reviewed")


def test_a_cancelled_claim_is_not_kept_and_no_draft_is_lost(server, visit):
    ana = visit("Ana")
    form = ana.page.locator("#paste-dialog")
    ana.paste("The ferry sails slowly.", EVIDENCE[0])
    ana.sees("#paste-dialog .primary", "Checking…")
    ana.button("Cancel", "#paste-dialog").click()
    ana.button("Paste a claim").click()
    expect(form.get_by_label("Claim")).to_have_value("The ferry sails slowly.")
    foreign = "Die Fähre befördert jeden Tag neunhundert Menschen über den Fluss."
    form.get_by_label("Claim").fill(foreign)
    # It takes its turn after the cancelled one.
    server.client.post("/v1/check", json={"claim": MILL}).raise_for_status()
    ana.button("Check", "#paste-dialog").click()
    ana.sees("#paste-dialog .failure", "not in English")
    ana.page.reload()
    ana.button("Paste a claim").click()
    expect(form.get_by_label("Claim")).to_have_value(foreign)
    expect(form.get_by_label("Text of source 1")).to_have_value(EVIDENCE[0])
    assert ratings(server) == []


def test_pasted_claims_have_lasting_distinct_ids_and_a_repeat_is_exported_once(server, visit):
    ana = visit("Ana")
    for at in (0, 1, 0):
        ana.paste(CLAIMS[at], EVIDENCE[at])
        ana.is_at(CLAIMS[at])
    before = [each["identifier"] for each in ana.claim_reviews(reviewed=False)]
    for given in ({}, {"id": "1"}):
        server.client.post("/v1/check", json={"claim": f"{LIBRARY} {given}", "keep": True} | given).raise_for_status()
    sheet = before[0].partition("-")[0]
    assert (
        [row["id"] for row in ana.rows()] == [*before, f"{sheet}-3", "1"] == [f"{sheet}-{at}" for at in "123"] + ["1"]
    )


def test_a_rated_claim_says_that_it_is_reviewed_by_whom_and_when(server, ana):
    ana.sees("#standing", "Needs review")
    ana.rate("a")
    ana.is_at(MILL)
    ana.page.keyboard.press("k")
    ana.sees("#standing", "FalseReviewed by Ana, ")
    ana.sees("#standing", next(Store(server.folder).claims()).review.time[:4])
    expect(ana.page.locator("#standing")).not_to_contain_text("Needs review")
    ana.sees("#filter [name=state] option:checked", "Needs review (2)")


def test_two_who_work_one_queue_are_not_given_the_same_claim(ana, visit):
    (ben := visit("Ben")).is_at(MILL)
    ana.rate("5")
    ana.is_at(LIBRARY)
    ana.sees("#claims", "Ben is on it")
    ben.rate("5")
    ben.sees("#status", "Nothing else here is waiting for you.")
    cy = visit("Cy")
    cy.sees("#nothing", "Colleagues have the rest")
    ana.page.goto("about:blank")
    cy.is_at(LIBRARY)
