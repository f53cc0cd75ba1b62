from contextlib import ExitStack

import pytest

from claimline.serving.reviews.store import Store
from reviewing import reviewer_at
from running import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium(seconds=30) as launched:
        yield launched


@pytest.fixture
def visit(browser, server):
    """Opens the page of the module's server, which starts each test with no sheet."""
    store = Store(server.folder)
    for sheet in store.sheets():
        store.delete(sheet, "The test")
    for sheet in store.sheets(deleted=True):
        store.erase(sheet.id)
    with ExitStack() as stack:
        yield lambda name, place="", url=server.url, **settings: stack.enter_context(
            reviewer_at(browser, f"{url}/{place}", name, **settings)
        )
    assert "Traceback" not in server.log.read_text()
