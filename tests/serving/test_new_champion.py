"""A server's change of model, with scripted versions in real processes."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from claimline.errors import ClaimlineError
from claimline.records import Document
from claimline.serving import champion, check_queue
from claimline.serving.app import create_app
from claimline.serving.check_queue import CheckQueue
from claimline.serving.reviews.store import Store
from claimline.text.requests import Request
from programs import wait_for
from scripted_version import ScriptedVersion

OLD, NEW = "claimline/1 (scripted)", "claimline/2 (scripted)"


def request(name, more="rose"):
    return Request(name, f"{name} says that the rent of the house {more}.")


def model_of(check):
    return check.result(30)[1]["model"]


class Search:
    """Embeds after a wait, as a search of slow sites does."""

    def __init__(self, desk, encoder):
        self._desk, self._encoder = desk, encoder

    def find(self, claims):
        if "Slow" in claims[0]:
            self._desk.searching.set()
            assert self._desk.found.wait(30)
        return [[Document("found", "x" * len(vector))] for vector in self._encoder.embed(claims)]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """`starts` has, for each process of a model, how many others were alive as it started."""
    desk, processes, start = SimpleNamespace(starts=[], searching=Event(), found=Event()), [], subprocess.Popen

    def counted(command, **options):
        if "--pauses" not in command:
            return start(command, **options)
        desk.starts.append(sum(each.poll() is None for each in processes))
        processes.append(start(command, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", counted)
    desk.old, desk.new = ScriptedVersion(tmp_path / "1"), ScriptedVersion(tmp_path / "2", "2")
    with (
        ThreadPoolExecutor(4) as desk.pool,
        closing(CheckQueue(desk.old.model, lambda encoder: Search(desk, encoder))) as desk.queue,
    ):
        yield desk
        desk.found.set()
        for version in (desk.old, desk.new):
            version.go()


def test_checks_under_way_finish_and_new_ones_wait_for_the_only_model(desk, tmp_path):
    queue = desk.queue
    (desk.new.folder / "mood").write_text("waits")
    under_way = desk.pool.submit(queue.check_rows, [request("Slow")])
    assert desk.searching.wait(30)
    change = desk.pool.submit(queue.take_up, desk.new.model)
    time.sleep(0.3)
    rows, spotted = desk.pool.submit(queue.check_rows, [request("Row")]), desk.pool.submit(queue.spot, ["Scanned."])
    assert model_of(queue.check(request("Short"))) == OLD
    desk.found.set()
    assert under_way.result(30)[0][1]["model"] == OLD

    wait_for(lambda: desk.new.log, 30)
    arrived, left = queue.check(request("Ann")), queue.check(request("Gone"))
    left.cancel()
    health = TestClient(create_app(queue, Store(tmp_path), None), base_url="http://localhost").get("/health")
    assert health.json() == {"status": "ok", "model": OLD}
    assert not any(each.done() for each in (arrived, rows, spotted))
    desk.new.go()
    change.result(30)
    assert (model_of(arrived), rows.result(30)[0][1]["model"], spotted.result(30)) == (NEW, NEW, [True])
    assert ("spot Scanned." in desk.new.log, "Gone" in str(desk.new.log), desk.starts) == (True, False, [0, 0])


def test_a_call_whose_client_has_left_does_not_start_the_old_model_again(desk, monkeypatch):
    results, begun = desk.old.model.results, Event()

    def late(requests):
        begun.set()
        time.sleep(1)
        return results(requests)

    monkeypatch.setattr(desk.old.model, "results", late)
    left = desk.queue.check(request("Gone"))
    assert begun.wait(30)
    left.cancel()
    desk.queue.take_up(desk.new.model)
    assert (model_of(desk.queue.check(request("Ann"))), desk.starts) == (NEW, [0, 0])


@pytest.mark.parametrize("mood", ["fails", "crashes", "waits"])
def test_the_old_model_comes_back_once_a_failed_one_has_ended(desk, mood, monkeypatch):
    monkeypatch.setattr(check_queue, "_LONGEST_TRIAL_SECONDS", 3)
    (desk.new.folder / "mood").write_text(mood)
    change = desk.pool.submit(desk.queue.take_up, desk.new.model)
    wait_for(lambda: desk.new.log, 30)
    assert model_of(desk.queue.check(request("Ann"))) == OLD
    assert (isinstance(change.exception(30), ClaimlineError), desk.starts) == (True, [0, 0, 0])


def tries_in_a_week(monkeypatch, alias, *, fetched=True):
    """The minutes at which a champion that always fails is tried."""
    now, tries = SimpleNamespace(minute=0), []

    def fail(_):
        raise ClaimlineError("It is broken.")

    follower = champion.Champion(None)
    monkeypatch.setattr(champion, "monotonic", lambda: 60 * now.minute)
    monkeypatch.setattr(follower, "_registered", lambda: alias(now.minute))
    monkeypatch.setattr(follower, "_loaded", (lambda _: SimpleNamespace(name=NEW)) if fetched else fail)
    for now.minute in range(7 * 24 * 60):
        try:
            follower.follow(SimpleNamespace(model=OLD, take_up=fail))
        except ClaimlineError:
            tries.append(now.minute)
    return tries


def test_a_failing_champion_is_tried_ever_more_seldom_and_the_next_at_once(monkeypatch):
    assert tries_in_a_week(monkeypatch, lambda _: "2") == [0, 10, 70, 430, 2590]
    assert tries_in_a_week(monkeypatch, lambda minute: "2" if minute < 100 else "3")[:5] == [0, 10, 70, 100, 110]


def test_a_failed_download_holds_up_no_check_and_is_tried_again_soon(monkeypatch):
    assert tries_in_a_week(monkeypatch, lambda _: "2", fetched=False)[:3] == [0, 1, 2]
