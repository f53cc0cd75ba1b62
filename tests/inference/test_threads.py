import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.classifier_settings import ClassifierSettings
from claimline.inference.models.classifier_tuning import tune_classifier
from claimline.inference.models.rewriter import Rewriter
from claimline.inference.runtime import Runtime
from claimline.inference.threads import in_parallel
from claimline.methods.detection.probes import behaviour_probes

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


def test_parallel_tuning_repeats_itself_and_follows_one_thread(with_threads, pretrained, tmp_path):
    examples = [(pair, [float(row % 3 == 0), float(row % 3 > 0)]) for row, pair in enumerate(PAIRS)]
    settings = ClassifierSettings(batch_size=5, frozen_layers=3)

    def losses():
        base = PairClassifier(pretrained("encoder"), Runtime())
        return tune_classifier(base, examples, {"true": "", "other": ""}, settings, tmp_path, "test")

    two = with_threads(2, losses)
    assert two == with_threads(2, losses) == pytest.approx(with_threads(1, losses), abs=1e-3)
