"""Eight reviewers rate a sheet of the largest size, as the page does, while the server is killed twice."""

import json
import random
import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from statistics import median

import pytest

from claimline.serving.reviews.claims import record_result, save_work
from claimline.serving.reviews.database import transaction
from claimline.serving.reviews.records import ANSWERS, Upload, Work
from claimline.serving.reviews.sheets import MAX_ROWS, read_sheet
from claimline.serving.reviews.store import Store
from kept import result_for, training_rows
from programs import free_port, wait_for
from reviewing import table
from running import scripted_server


def checked_store(folder, count):
    """In one transaction, which spares the server's minutes of checking."""
    rows = [[f"Pier {at} has 3 lamps.", f"The survey of pier {at} counted 4 lamps. " * 10] for at in range(count)]
    store, upload = Store(folder), Upload("piers.csv", table([["claim", "evidence"], *rows]))
    store.add_sheet(upload, read_sheet(upload))
    requests = store.unchecked(count)
    with transaction(store.path, write=True) as database:
        for claim, request in requests.items():
            record_result(database, claim, request.documents, result_for(request))
            save_work(database, claim, Work(check=claim))
    return store


class Script:
    def __init__(self, name, port):
        self.name, self.random = name, random.Random(name)
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Claimline-Reviewer": name, "Claimline-Tab": name, "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        """Again and again while the server is away."""
        for _ in range(1000):
            try:
                self.connection.request(method, path, body and json.dumps(body).encode(), self.headers)
                response = self.connection.getresponse()
                return response.status, json.loads(response.read())
            except (OSError, HTTPException):
                self.connection.close()
                time.sleep(0.2)
        raise TimeoutError

    def rate(self, claim, was=None):
        rating = {"rating": self.random.choice(ANSWERS[:-1]), "check": claim["work"]["check"]}
        body = {"field": "review", "value": rating, "was": was, "key": secrets.token_hex(8)}
        status, _ = self.call("POST", f"/page/claims/{claim['id']}/steps", body)
        assert status in (200, 409)
        return (claim["id"], self.name, rating["rating"]) if status == 200 else None

    def work(self, outcomes):
        claim = {"id": 0}
        with closing(self.connection):
            while claim := self.call("GET", f"/page/sheets/1/another?state=waiting&claim={claim['id']}")[1]:
                outcomes.append(self.rate(claim))

    def seconds_to_rate_again(self, number):
        claim = self.call("GET", f"/page/claims/{number}")[1]
        started = time.perf_counter()
        assert self.rate(claim, claim["work"]["review"])
        return time.perf_counter() - started


@pytest.mark.slow
def test_every_acknowledged_rating_is_there_once_and_the_last_is_saved_as_fast_as_the_200th(tmp_path):
    large, small = checked_store(tmp_path / "large", MAX_ROWS), checked_store(tmp_path / "small", 200)
    port, other_port, outcomes = free_port(), free_port(), []
    scripts = [Script(f"Reviewer{at}", port) for at in range(8)]
    with ThreadPoolExecutor(8) as pool:
        working = [pool.submit(each.work, outcomes) for each in scripts]
        for killed_at in (MAX_ROWS // 3, 2 * MAX_ROWS // 3):
            with scripted_server(large.workspace, "--port", str(port)):
                wait_for(lambda enough=killed_at: len(outcomes) >= enough or any(each.done() for each in working), 1500)
        with scripted_server(large.workspace, "--port", str(port)):
            assert [each.result() for each in working] == [None] * 8
            acknowledged = list(filter(None, outcomes))
            with transaction(large.path) as database:
                steps = database.execute("select claim, author, json_extract(after, '$.rating') from steps where claim")
                assert Counter(steps) == Counter(acknowledged)
                assert set(database.execute("select id, reviewer, rating from claims")) == set(acknowledged)
            assert len(acknowledged) == MAX_ROWS
            # Only in the moment after a restart may two be given one claim, and then the second is told.
            assert len(outcomes) - len(acknowledged) <= 2 * len(scripts)
            wait_for(lambda: len(training_rows(large.workspace)) == MAX_ROWS or time.sleep(5), 900)

            with scripted_server(small.workspace, "--port", str(other_port)):
                pair = Script("Timer", other_port), Script("Timer", port)
                pair[0].work([])
                times = [
                    (pair[0].seconds_to_rate_again(at), pair[1].seconds_to_rate_again(at * 100)) for at in range(1, 201)
                ]
    at_200, at_20000 = map(median, zip(*times, strict=True))
    print(f"{len(outcomes) - len(acknowledged)} conflicts. {at_200:.4f} s at 200, {at_20000:.4f} s at 20,000.")
    assert at_20000 < 1.5 * at_200
