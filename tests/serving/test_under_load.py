"""A real server on loopback, with a scripted version in its own process."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from threading import Event, Thread
from types import SimpleNamespace

import httpx
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from claimline.records import Document
from claimline.serving import bodies, metrics, scheduler
from claimline.serving.app import create_app
from claimline.serving.backlog import check_some_rows
from claimline.serving.check_queue import MOST_LONG, MOST_SHORT, CheckQueue
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import read_sheet
from claimline.serving.reviews.store import Store
from claimline.serving.server import address_of, listen, server_for
from claimline.text.requests import Request
from scripted_version import ScriptedVersion

TOKEN = "a-token-for-this-test"
JSON = {"Content-Type": "application/json"}
HUGE = "The mill is open. " * 55_000


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def queued(lane="short"):
    return metrics.REGISTRY.get_sample_value("claimline_queued_requests", {"lane": lane})


def claim(name, more="rose"):
    return f"{name} says that the rent of the house {more}."


def request(name, more="rose"):
    return Request(name, claim(name, more))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("load")
    version, store = ScriptedVersion(folder), Store(folder)
    with closing(CheckQueue(version.model, None)) as queue, listen("127.0.0.1", 0) as listener:
        url, http = address_of(listener), server_for(create_app(queue, store, TOKEN))
        (thread := Thread(target=http.run, args=[[listener]])).start()
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False) as client:
            yield SimpleNamespace(version=version, store=store, queue=queue, client=client)
        http.should_exit = True
        thread.join()


@pytest.fixture
def server(running):
    running.version.reset()
    with ThreadPoolExecutor(16) as running.pool:
        yield running
        running.version.go()
    until(lambda: not queued() and not queued("long"))


def check(server, name, more="rose", **body):
    return server.client.post("/v1/check", json={"claim": claim(name, more), "id": name, **body})


def hold(server, **body):
    """A check that keeps the model until `version.go()`."""
    held = server.pool.submit(check, server, "Ann", "waits", **body)
    until(lambda: "start Ann" in server.version.log)
    return held


@contextmanager
def leaving(server, body, path="/v1/check"):
    content = json.dumps(body)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
    head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.client.base_url.port)) as connection:
        connection.sendall((head + content).encode())
        yield


def after_a_wait(server, endings):
    """The answers to checks that all arrive while the model is busy."""
    hold(server)
    answers = [server.pool.submit(check, server, name, more, evidence=name) for name, more in endings.items()]
    until(lambda: queued() == 1 + len(endings))
    time.sleep(0.05)
    server.version.go()
    return [each.result() for each in answers]


def test_checks_that_wait_share_batches_and_each_gets_its_own_result(server):
    names = [f"B{'o' * number}b" for number in range(1, 11)]
    results = [answer.json() for answer in after_a_wait(server, dict.fromkeys(names, "rose"))]
    assert [(each["id"], each["reason"]) for each in results] == [(n, f"{claim(n)} {len(n)}") for n in names]
    assert [len(line.split()) - 1 for line in server.version.log if line.startswith("start")] == [1, 8, 2]


@pytest.mark.parametrize("fault", ["fails", "crashes"])
def test_a_request_that_breaks_its_batch_fails_alone(server, fault):
    answers = after_a_wait(server, {"Bob": "rose", "Cy": fault, "Dee": "fell"})
    assert [each.status_code for each in answers] == [200, 503, 200]
    assert [len(line.split()) - 1 for line in server.version.log if line.startswith("start")] == [1, 3, 1, 1, 1]


def test_a_short_check_passes_a_huge_document_which_passed_a_sheet(server):
    upload = Upload("claims.csv", f"claim,evidence\n{claim('Row', 'waits')},It rose.\n".encode())
    server.store.add_sheet(upload, read_sheet(upload))
    sheet = server.pool.submit(check_some_rows, server.store, server.queue)
    until(lambda: server.version.log)
    huge = hold(server, evidence=HUGE)
    assert check(server, "Bob").status_code == 200
    assert server.version.log == ["start Row", "start Ann", "start Bob", "end Bob"]
    server.version.go()
    assert (huge.result().json()["reason"].split()[-1], sheet.result()) == (str(len(HUGE)), True)
    assert server.version.log[4:] == ["end Ann", "end Row"]
    assert not server.store.unchecked(1)


def test_a_claim_that_is_checked_again_passes_a_huge_document(server):
    kept = check(server, "Bob", "fell", keep=True).headers["location"].rpartition("=")[2]
    server.version.reset()
    hold(server, evidence=HUGE)
    body, named = {"sources": [{"text": "It fell."}]}, {"Claimline-Reviewer": "Ana"}
    server.client.post(f"/page/claims/{kept}/checks", json=body, headers=named, timeout=10).raise_for_status()
    assert server.version.log == ["start Ann", "start Bob", "end Bob"]


def test_rows_survive_a_crash_of_the_check_that_passed_them(server):
    rows = server.pool.submit(server.queue.check_rows, [request("Row", "waits"), request("Two")])
    until(lambda: server.version.log)
    assert check(server, "Bob", "crashes").status_code == 503
    server.version.go()
    assert [(result["verdict"], result["error"]) for _, result in rows.result()] == [("false", None)] * 2


def test_a_stream_of_checks_never_stops_a_sheet_for_good(monkeypatch):
    monkeypatch.setattr(scheduler, "_LONGEST_PAUSE_SECONDS", 0.05)
    short, sheets, done = scheduler.Caller(scheduler.Lane.SHORT), scheduler.Caller(scheduler.Lane.SHEETS), Event()

    def stream():
        while not done.is_set():
            model.call(short, lambda _: time.sleep(0.01), [])

    with closing(scheduler.Scheduler()) as model, ThreadPoolExecutor(5) as pool:
        for _ in range(4):
            pool.submit(stream)
        try:
            assert pool.submit(model.call, sheets, sum, [1, 2]).result(5) == 3
        finally:
            done.set()


def test_clients_that_left_are_never_checked_or_kept(server):
    hold(server)
    kept = len(list(server.store.claims()))
    with ExitStack() as connections:
        for _ in range(4):
            connections.enter_context(leaving(server, {"claim": claim("Gone", "takes 9"), "keep": True}))
        until(lambda: queued() == 5)
    until(lambda: queued() == 1)
    server.version.go()
    assert check(server, "Bob").status_code == 200
    assert server.version.log == ["start Ann", "end Ann", "start Bob", "end Bob"]
    assert len(list(server.store.claims())) == kept


@pytest.mark.parametrize(
    ("path", "body"),
    [("/v1/check", {"claim": claim("Gone", "waits")}), ("/v1/scan", {"text": f"{claim('Gone', 'waits')} " * 9})],
)
def test_work_under_way_is_given_up_when_its_client_leaves(server, path, body):
    with leaving(server, body, path):
        until(lambda: any(line.startswith("start Gone") for line in server.version.log))
    assert check(server, "Bob", evidence=HUGE).status_code == 200
    assert [line.split()[:2] for line in server.version.log if "spot" not in line] == [
        ["start", "Gone"],
        ["start", "Bob"],
        ["end", "Bob"],
    ]


def test_a_batch_that_most_have_left_starts_again_for_the_rest(server):
    with ExitStack() as first:
        first.enter_context(leaving(server, {"claim": claim("Ann", "waits")}))
        until(lambda: server.version.log)
        with leaving(server, {"claim": claim("Gone", "waits")}), leaving(server, {"claim": claim("Gone")}):
            staying = server.pool.submit(check, server, "Bob")
            until(lambda: queued() == 4)
            time.sleep(0.05)
            first.close()
            until(lambda: len(server.version.log) == 2)
    assert staying.result().status_code == 200
    assert sorted(server.version.log[1].split()) == ["Bob", "Gone", "Gone", "start"]
    assert server.version.log[2:] == ["start Bob", "end Bob"]


@pytest.mark.parametrize(
    ("lane", "most", "evidence"), [("short", MOST_SHORT, ""), ("long", MOST_LONG, HUGE[:60_000])], ids=["short", "long"]
)
def test_past_the_stated_queue_the_answer_is_429_until_a_place_is_free(server, lane, most, evidence):
    with ExitStack() as connections:
        for _ in range(most):
            connections.enter_context(leaving(server, {"claim": claim("Ann", "waits"), "evidence": evidence}))
        until(lambda: queued(lane) == most)
        refused = check(server, "Bob", evidence=evidence)
        assert (refused.status_code, 1 <= int(refused.headers["retry-after"]) <= 60) == (429, True)
        assert f"already has {most}" in refused.json()["error"]
        assert server.client.get("/health").status_code == 200
        if lane == "long":
            assert server.client.post("/v1/scan", json={"text": claim("Bob")}).status_code == 429
            assert check(server, "Bob").status_code == 200
    until(lambda: not queued(lane))
    assert check(server, "Bob", evidence=evidence).status_code == 200


@pytest.mark.parametrize("path", ["/v1/check", "/v1/scan"])
@pytest.mark.parametrize(
    ("opening", "piece", "ending"),
    [
        ('{"evidence": [', "1,", "1]}"),
        ('{"evidence": [', "[],", "1]}"),
        ('{"evidence": [', '"",', "1]}"),
        ('{"evidence": ', "[", ""),
        ("{", '"a":1,', '"b":1}'),
        ('{"date": "', "1 ", '"}'),
        ('{"', "a", '": 1}'),
        ('{"evidence": "', "a ", '"}'),
    ],
)
def test_eight_megabytes_of_anything_are_refused_at_once_and_briefly(server, path, opening, piece, ending):
    needed = f'{{"{"claim" if "check" in path else "text"}": "Taxes rose.", '
    body = needed + opening[1:] + piece * (8_000_000 // len(piece)) + ending
    started = time.process_time()
    answer = server.client.post(path, content=body, headers=JSON)
    assert (answer.status_code, len(answer.text) < 300, server.version.log) == (422, True, [])
    assert time.process_time() - started < 1


def test_a_scan_is_refused_at_its_first_word_or_claim_too_many(server):
    wordy = server.client.post("/v1/scan", json={"text": "So it is. " * 170_000})
    assert "limit of 500,000 words" in wordy.json()["error"]
    claims = server.client.post("/v1/scan", json={"text": f"{claim('Bob')}\n\n" * 1100})
    assert ("more than the 200 claims" in claims.json()["error"], len(server.version.log)) == (True, 1)


def test_large_bodies_share_one_allowance_and_small_ones_always_pass(server, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_HELD_BYTES", 1_500_000)
    held = hold(server, evidence=HUGE)
    refused = check(server, "Bob", evidence=HUGE)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "10")
    assert check(server, "Bob").status_code == 200
    server.version.go()
    assert [held.result().status_code, check(server, "Bob", evidence=HUGE).status_code] == [200, 200]


def inner_values(value):
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(1 + inner_values(each) for each in inside)


TEXTS = st.text('",[{\\a\u2200')
VALUES = st.recursive(
    st.integers() | TEXTS, lambda inner: st.lists(inner, min_size=1) | st.dictionaries(TEXTS, inner, min_size=1)
)


@given(VALUES, st.sampled_from(["utf-8", "utf-16", "utf-32-be"]), st.booleans())
def test_values_are_counted_as_a_parser_would_count_them(value, encoding, escaped):
    body, count = json.dumps([value], ensure_ascii=escaped).encode(encoding), inner_values([value])
    assert [bodies.has_more_values(body, most) for most in (count - 1, count)] == [True, False]


def test_metrics_need_the_token_and_hold_no_callers_text(server):
    def samples():
        families = text_string_to_metric_families(server.client.get("/metrics").text)
        return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}

    before = samples()
    check(server, "Secret")
    for path in ("/secret", "/assets/secret", "/page/claims/secret", "/v1/claimreview?sheet=secret"):
        server.client.get(path)
    assert server.client.get("/metrics", headers={"Authorization": ""}).status_code == 401
    after = samples()
    for key in (("claimline_requests_total", "/v1/check", "200"), ("claimline_verdicts_total", "false")):
        assert after[key] - before.get(key, 0) == 1
    assert after["claimline_queue_limit", "short"] == MOST_SHORT
    assert after["claimline_model_info", "claimline/1 (scripted)"] == 1
    assert after["claimline_memory_bytes",] > psutil.Process().memory_info().rss
    assert "secret" not in str(after).lower()


class SlowSearch:
    def __init__(self, answered, encoder):
        self._answered, self._encoder = answered, encoder

    def find(self, claims):
        if "Row" in claims[0]:
            assert self._answered.wait(30)
        return [[Document("found", "x" * len(vector))] for vector in self._encoder.embed(claims)]


def test_a_slow_search_holds_up_no_check_and_a_replaced_version_ends(tmp_path):
    answered, others = Event(), set(psutil.Process().children())
    with closing(CheckQueue(ScriptedVersion(tmp_path / "1").model, partial(SlowSearch, answered))) as queue:
        (first,) = set(psutil.Process().children()) - others
        with ThreadPoolExecutor(1) as pool:
            rows = pool.submit(queue.check_rows, [request("Row")])
            assert queue.check(request("Bob")).result(30)[0].documents == [Document("found", "xx")]
            answered.set()
            assert rows.result()[0][1]["reason"].endswith(" 2")

        queue.take_up(ScriptedVersion(tmp_path / "2", "2", pauses=False).model)
        assert queue.check(request("Bob", "takes 0")).result(30)[1]["model"] == "claimline/2 (scripted)"
        until(lambda: not first.is_running())
