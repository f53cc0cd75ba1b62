import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor

import numpy as np
import pytest
import torch

from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.classifier_settings import ClassifierSettings
from claimline.inference.models.classifier_tuning import tune_classifier
from claimline.inference.models.rewriter import Rewriter
from claimline.inference.runtime import Runtime
from claimline.inference.threads import a_thread_each, in_parallel
from claimline.methods.detection.probes import behaviour_probes
from claimline.system.pauses import give_way, pausing

PAIRS = [(probe.evidence, probe.claim) for probe in behaviour_probes()[:12]]


@pytest.fixture
def with_threads():
    before = torch.get_num_threads()

    def compute(threads, work):
        torch.set_num_threads(threads)
        return work()

    yield compute
    torch.set_num_threads(before)


def test_each_worker_has_half_the_threads_and_other_threads_keep_all(with_threads):
    together = threading.Barrier(2, timeout=30)

    def seen(_):
        together.wait()
        return torch.get_num_threads(), torch.is_inference_mode_enabled()

    with torch.inference_mode():
        assert with_threads(2, lambda: in_parallel(seen, [0, 1], "cpu")) == [(1, True)] * 2
    assert in_parallel(seen, [0, 1], "cpu") == [(1, False)] * 2
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 2


def test_worker_threads_change_no_answer(with_threads, pretrained, encoder, nli):
    writer = Rewriter(pretrained("editor"), Runtime())

    def answers():
        written = [[text for text, _ in rewrites] for rewrites in writer.rewrite(PAIRS[:3], beams=2)]
        return encoder.embed([text for text, _ in PAIRS]), nli.classify(PAIRS), written

    (vectors, stances, written), two = with_threads(1, answers), with_threads(2, answers)
    assert with_threads(3, lambda: nli.classify(PAIRS[:1])) == [pytest.approx(stances[0], abs=1e-5)]
    np.testing.assert_allclose(two[0], vectors, atol=1e-5)
    assert (two[1], two[2]) == ([pytest.approx(expected, abs=1e-5) for expected in stances], written)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_pause_does_other_work_beside_the_pieces_under_way_and_can_drop_the_rest(with_threads, threads):
    started, passed, release = [], [], threading.Event()

    def long_piece(piece):
        started.append(piece)
        assert release.wait(30)

    def pause():
        if len(started) == threads:
            with pausing(lambda: None):
                passed.extend(a_thread_each(str, [1, 2, 3], "cpu"))
            raise CancelledError

    with pausing(pause), pytest.raises(CancelledError):
        with_threads(threads, lambda: a_thread_each(long_piece, range(9), "cpu"))
    release.set()
    assert (passed, sorted(started)) == (["1", "2", "3"], list(range(threads)))


def test_a_piece_that_gives_way_stands_still_during_a_pause_and_ends_with_its_caller():
    steps, ended = [], threading.Event()

    def endless(_):
        try:
            while True:
                steps.append(time.sleep(0.001))
                give_way()
        finally:
            ended.set()

    def pause():
        if before := len(steps):
            time.sleep(0.05)
            assert len(steps) <= before + 1
            raise CancelledError

    with pausing(pause), pytest.raises(CancelledError):
        a_thread_each(endless, [0], "cpu")
    assert ended.wait(30)


def test_a_reading_is_the_same_alone_in_a_batch_and_inside_another_readings_pause(with_threads, nli):
    inside = []

    def pause():
        if len(inside) < 4:
            with pausing(lambda: None):
                inside.extend(nli.classify([PAIRS[len(inside)]]))

    plain = with_threads(2, lambda: nli.classify(PAIRS))
    with pausing(pause):
        assert nli.classify(PAIRS) == plain
    assert len(inside) >= 3
    assert inside == [pytest.approx(each, abs=1e-6) for each in plain[: len(inside)]]


def test_parallel_tuning_repeats_itself_and_follows_one_thread(with_threads, pretrained, tmp_path):
    examples = [(pair, [float(row % 3 == 0), float(row % 3 > 0)]) for row, pair in enumerate(PAIRS)]
    settings = ClassifierSettings(batch_size=5, frozen_layers=3)

    def losses():
        base = PairClassifier(pretrained("encoder"), Runtime())
        return tune_classifier(base, examples, {"true": "", "other": ""}, settings, tmp_path, "test")

    two = with_threads(2, losses)
    assert two == with_threads(2, losses) == pytest.approx(with_threads(1, losses), abs=1e-3)
