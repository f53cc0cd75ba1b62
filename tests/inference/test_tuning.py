from functools import partial
from types import SimpleNamespace

import pytest
import torch

from claimline.errors import ClaimlineError
from claimline.inference.fast.integers import suits_integers
from claimline.inference.models import tuning
from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.classifier_tuning import tune_classifier
from claimline.inference.models.files import model_digest
from claimline.inference.runtime import Runtime
from claimline.inference.settings import TuningSettings
from claimline.methods.detection.settings import DetectorSettings

EXAMPLES = [(x / 10, 3 * x / 10 + 1) for x in range(12)]


def fit(store, *, stop_at=None, rate=0.05, examples=EXAMPLES, room=4, dropout=0.1):
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(dropout), torch.nn.Linear(8, 1))
    steps = []

    def loss_of(batch):
        if len(steps) == stop_at:
            raise KeyboardInterrupt
        if len(batch) > room:
            raise torch.OutOfMemoryError
        steps.append(batch)
        pairs = torch.tensor(batch)
        return (network(pairs[:, :1]) - pairs[:, 1:]).square().mean()

    base = SimpleNamespace(runtime=Runtime(store=store), identity="line")
    settings = TuningSettings(epochs=10, learning_rate=rate, batch_size=4)
    losses = tuning.tune(base, network, examples, loss_of, settings, name="line")
    return SimpleNamespace(losses=losses, steps=len(steps), at_one=network(torch.ones(1)).item())


def test_tuning_learns_and_a_stopped_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "CHECKPOINT_SECONDS", 0)
    unbroken = fit(None)
    assert unbroken.at_one == pytest.approx(4, abs=0.6)
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path, stop_at=11)
    resumed = fit(tmp_path)
    assert (resumed.steps, resumed.losses, resumed.at_one) == (19, unbroken.losses, unbroken.at_one)


def test_a_checkpoint_serves_only_the_same_settings_and_examples(tmp_path):
    assert [fit(tmp_path).steps, fit(tmp_path).steps, fit(tmp_path, rate=0.01).steps] == [30, 0, 30]
    assert fit(tmp_path, rate=0.01, examples=EXAMPLES[1:]).steps == 30


def test_a_damaged_checkpoint_is_passed_over(tmp_path):
    whole = fit(tmp_path)
    (checkpoint,) = tmp_path.glob("checkpoints/*")
    content = checkpoint.read_bytes()
    for damaged in (content[:-100], content.replace(b"losses", b"lasses")):
        checkpoint.write_bytes(damaged)
        assert ((again := fit(tmp_path)).steps, again.at_one) == (30, whole.at_one)


def test_divergence_names_the_parameter_to_lower():
    with pytest.raises(ClaimlineError, match=r"diverged at step \d+\. Lower its learning_rate"):
        fit(None, rate=1e20)


def test_batches_that_overfill_the_gpu_are_learned_in_parts_to_the_same_end():
    whole, parted = fit(None, dropout=0), fit(None, dropout=0, room=3)
    assert (parted.steps, parted.losses) == (2 * whole.steps, pytest.approx(whole.losses, abs=1e-4))


def test_a_classifier_tuned_in_int16_follows_one_tuned_in_float32(pretrained, tmp_path, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(1)
    if not suits_integers(torch.zeros(1)):
        pytest.skip("This processor does not tune in integers.")
    examples = [((f"The ferry has {count} cabins. " * 12, "It has 3 cabins."), (0.9, 0.1)) for count in range(12)]
    labels, settings = {"yes": "entailment", "no": "neutral"}, DetectorSettings(batch_size=4)
    bases = (PairClassifier(pretrained("detector"), Runtime(narrows_tuning=narrows)) for narrows in (False, True))
    exact, ours = (tune_classifier(base, examples, labels, settings, tmp_path, "trial") for base in bases)
    assert ours != exact
    assert ours == pytest.approx(exact, abs=0.01)


def test_a_tuning_that_was_found_done_saves_the_same_files(pretrained, tmp_path):
    examples = [((f"The ferry has {count} cabins.", "It has 3 cabins."), (0.9, 0.1)) for count in range(4)]
    labels, settings = {"yes": "entailment", "no": "neutral"}, DetectorSettings(batch_size=4)
    for name in ("first", "second"):
        base = PairClassifier(pretrained("detector"), Runtime(store=tmp_path / "store"))
        tune_classifier(base, examples, labels, settings, tmp_path / name, "trial")
    assert model_digest(tmp_path / "first") == model_digest(tmp_path / "second")
