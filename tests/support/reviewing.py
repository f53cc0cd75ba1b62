"""A reviewer at the page, in a browser context of their own."""

import csv
import io
import json
from contextlib import contextmanager

from playwright.sync_api import expect

from programs import wait_for


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def as_file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def add_sheet(server, rows, name="claims.csv"):
    """Without the page. Returns the sheet's number, once it is checked."""
    sheet = (
        server.client.post("/page/sheets", params={"name": name}, content=table(rows)).raise_for_status().json()["id"]
    )
    wait_for(
        lambda: all(each["checked"] == each["claims"] for each in server.client.get("/page/state").json()["sheets"])
    )
    return sheet


class Reviewer:
    def __init__(self, page):
        self.page, self.heading = page, page.locator("#heading h2")

    def button(self, name, within="body"):
        return self.page.locator(within).get_by_role("button", name=name, exact=True)

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def is_at(self, claim):
        expect(self.heading).to_have_text(claim)

    def rate(self, key):
        """After the moment in which a press would count as the last one's double."""
        expect(self.page.locator("#accept")).to_have_attribute("aria-disabled", "false")
        self.page.keyboard.press(key)

    def choose(self, claim):
        self.page.locator("#claims a", has_text=claim).click()
        self.is_at(claim)

    def upload(self, name, content):
        self.page.set_input_files("#file", as_file(name, content))
        self.page.locator("#upload-dialog .primary").click()
        expect(self.page.locator("#upload-dialog")).to_be_hidden()
        expect(self.page.locator("#sheet option:checked")).to_contain_text(name)

    def paste(self, claim, evidence):
        self.button("Paste a claim").click()
        self.page.locator("#paste-dialog").get_by_label("Claim").fill(claim)
        self.page.locator("#paste-dialog").get_by_label("Text of source 1").fill(evidence)
        self.button("Check", "#paste-dialog").click()

    def download(self, suffix, **choices):
        self.button("Download").click()
        self.page.get_by_label("Format").select_option(suffix)
        for label, value in choices.items():
            field = self.page.locator(f"#download-dialog [name={label}]")
            field.fill(value) if isinstance(value, str) else field.set_checked(value)
        with self.page.expect_download() as started:
            self.button("Save the file").click()
        return started.value.path().read_bytes()

    def rows(self):
        return json.loads(self.download(".json"))

    def claim_reviews(self, **choices):
        return json.loads(self.download(".jsonld", **choices))["@graph"]


@contextmanager
def reviewer_at(browser, url, name, **settings):
    """A script's error, or a request to anywhere but loopback, fails the test."""
    stored = {"origin": "/".join(url.split("/")[:3]), "localStorage": [{"name": "reviewer", "value": name}]}
    with browser.new_context(storage_state={"origins": [stored] if name else []}, **settings) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        yield Reviewer(page)
        page.goto("about:blank")
    assert faults == [], faults
