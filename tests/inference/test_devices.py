"""No GPU is needed: what PyTorch reports of one is faked."""

import pytest
import torch

from claimline.checking import carried_code
from claimline.errors import InputError
from claimline.inference import devices
from claimline.inference.runtime import Runtime
from claimline.inference.settings import RuntimeSettings

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nFor debugging consider passing"
VIRTUAL_MAC = "MPS backend out of memory (MPS allocated: 0 bytes, other allocations: 0 bytes, max allowed: 7.93 GB)."


@pytest.fixture
def machine(monkeypatch):
    def with_gpu(kind, fault=None):
        def compute(_):
            if fault:
                raise RuntimeError(fault)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: kind == "cuda")
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: kind == "mps")
        monkeypatch.setattr(devices, "_compute_on", compute)

    monkeypatch.delenv("CLAIMLINE_DEVICE", raising=False)
    devices._fault_of.cache_clear()
    yield with_gpu
    devices._fault_of.cache_clear()


@pytest.mark.parametrize(("gpu", "chosen"), [("cuda", "cuda"), ("mps", "mps"), (None, "cpu")])
def test_auto_takes_a_gpu_that_works(machine, gpu, chosen):
    machine(gpu)
    assert devices.choose_device("auto") == chosen


def test_the_trial_passes_on_a_device_that_computes_and_fails_on_one_that_does_not():
    assert devices._fault_of("cpu") is None
    assert "meta" in devices._fault_of("meta")


@pytest.mark.parametrize(("gpu", "fault"), [("cuda", NO_KERNEL), ("mps", VIRTUAL_MAC)])
def test_a_gpu_that_is_listed_and_cannot_compute_is_passed_over_unless_it_was_asked_for(machine, gpu, fault):
    machine(gpu, fault)
    with pytest.warns(UserWarning, match=f"{fault[:25]}.*so the CPU is used"):
        assert devices.choose_device("auto") == "cpu"
    with pytest.raises(InputError, match=f"The device is {gpu}, but.*{fault[:25]}"):
        devices.choose_device(gpu)


@pytest.mark.parametrize(("gpu", "asked"), [(None, "cuda"), ("mps", "cuda"), ("cuda", "mps")])
def test_a_gpu_that_is_not_there_is_refused(machine, gpu, asked):
    machine(gpu)
    with pytest.raises(InputError, match="finds no GPU"):
        devices.choose_device(asked)


def test_the_variable_settles_auto_and_yields_to_a_named_device(machine, monkeypatch):
    machine("cuda")
    monkeypatch.setenv("CLAIMLINE_DEVICE", "cpu")
    assert [devices.choose_device(asked) for asked in ("auto", "cuda")] == ["cpu", "cuda"]
    monkeypatch.setenv("CLAIMLINE_DEVICE", "gpu")
    with pytest.raises(InputError, match="CLAIMLINE_DEVICE is 'gpu', and must be one of auto, cpu, cuda, mps"):
        devices.choose_device("auto")


def test_apples_gpu_keeps_to_float32_and_to_the_batches_of_a_cpu(machine, monkeypatch):
    machine("mps")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    runtime = Runtime.choose(RuntimeSettings(), exact=False)
    assert (runtime.device, runtime.dtype, runtime.batch_factor) == ("mps", torch.float32, 1)
    assert Runtime("mps", torch.bfloat16).weights_dtype is torch.float32


def test_a_version_that_knows_no_apple_gpu_is_opened_on_the_cpu(tmp_path):
    package, manifest = tmp_path / "code" / "claimline", tmp_path / "artifacts" / "claimline.json"
    (package / "checking").mkdir(parents=True)
    (package / "__init__.py").write_text("")
    (package / "errors.py").write_text("from contextlib import nullcontext as explained\nClaimlineError = OSError")
    (package / "checking" / "__init__.py").write_text("")
    (package / "checking" / "chain.py").write_text(
        "class Chain:\n    def __init__(self, *_, device, scheduler):\n        self.device = lambda: device"
    )
    manifest.parent.mkdir()
    manifest.write_text('{"format": 2}')
    with pytest.warns(UserWarning, match="too old for Apple's GPU"):
        assert carried_code.open_version(manifest, "1", device="mps")("device") == "cpu"
