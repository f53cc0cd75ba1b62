from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from claimline.errors import ClaimlineError
from claimline.inference.remembering import RememberingRuntime, remembering
from claimline.inference.runtime import Runtime
from claimline.inference.settings import RuntimeSettings


def shout(runtime, items, *, identity="a", fails_on=None):
    batches = []

    def compute(batch):
        if fails_on in batch:
            raise KeyboardInterrupt
        batches.append(batch)
        return [item.upper() for item in batch]

    return runtime.map(compute, items, identity=lambda: identity, batch_characters=60, label=None), batches


@given(st.lists(st.text("ab", max_size=70), max_size=20))
def test_each_distinct_item_is_computed_once_and_answers_keep_their_order(items):
    outputs, batches = shout(Runtime(), items)
    assert outputs == [item.upper() for item in items]
    assert sorted(item for batch in batches for item in batch) == sorted(set(items))


def test_a_check_remembers_each_models_answers_until_its_batch_ends():
    runtime, asked = RememberingRuntime(), []

    def upper(batch):
        asked.extend(batch)
        return [item.upper() for item in batch]

    def ask(compute, items):
        return runtime.map(compute, items, identity=str, batch_characters=60, label=None)

    with remembering():
        assert (ask(upper, ["a", "b"]), ask(upper, ["c", "a", "c"])) == (["A", "B"], ["C", "A", "C"])
        assert ask(list, ["a"]) == ["a"]
    assert (ask(upper, ["a"]), ask(upper, ["a"]), asked) == (["A"], ["A"], ["a", "b", "c", "a", "a"])


def test_short_items_share_a_batch():
    assert shout(Runtime(), ["a", "b" * 50, "c"])[1] == [["b" * 50], ["a", "c"]]


def test_the_cache_serves_only_the_same_model_and_number_type(tmp_path):
    runtime = Runtime(store=tmp_path)
    shout(runtime, ["a"])
    assert shout(Runtime(store=tmp_path), ["a", "b"]) == (["A", "B"], [["b"]])
    assert shout(runtime, ["a"], identity="other")[1] == [["a"]]
    on_gpu = replace(runtime, device="cuda")
    assert shout(on_gpu, ["a"])[1] == [["a"]]
    assert shout(replace(on_gpu, dtype=torch.bfloat16), ["a"])[1] == [["a"]]


def test_a_cpus_cache_goes_by_its_kernels_and_not_by_the_type_of_tuning(tmp_path, monkeypatch):
    runtime = Runtime(store=tmp_path)
    for instructions in ({}, {"avx2": True}, {"avx2": True, "avx512_bf16": True}):
        monkeypatch.setattr(torch.cpu, "get_capabilities", instructions.copy)
        assert shout(runtime, ["a"])[1] == [["a"]]
        assert shout(replace(runtime, dtype=torch.bfloat16), ["a"])[1] == []
    monkeypatch.setattr("numba.config.CPU_NAME", "generic")
    assert shout(runtime, ["a"])[1] == [["a"]]


def test_a_stopped_call_resumes_after_its_last_batch(tmp_path):
    items = ["x" * 50, "y"]
    with pytest.raises(KeyboardInterrupt):
        shout(Runtime(store=tmp_path), items, fails_on="y")
    assert shout(Runtime(store=tmp_path), items)[1] == [["y"]]


@pytest.mark.parametrize(
    ("native", "exact", "precision", "dtype"),
    [
        (True, False, "auto", torch.bfloat16),
        (False, False, "auto", torch.float32),
        (True, True, "auto", torch.float32),
        (True, False, "float32", torch.float32),
    ],
)
def test_tuning_in_bfloat16_needs_the_processor_and_test_rows_keep_the_type_of_check(
    monkeypatch, native, exact, precision, dtype
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert Runtime.choose(RuntimeSettings(device="cpu", precision=precision), exact=exact).dtype is dtype


@pytest.mark.parametrize("full", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated")])
def test_a_batch_that_overfills_the_gpu_is_computed_in_halves_and_later_ones_start_small(full):
    tried = []

    def compute(batch):
        tried.append(len(batch))
        if len(batch) > 3:
            raise full
        return [item.upper() for item in batch]

    items = list("abcdefghijklmnop")
    found = Runtime("cuda").map(compute, items, identity=str, batch_characters=17, label=None)
    assert (found, tried) == ([item.upper() for item in items], [8, 4, *[2] * 8])


def test_a_row_that_overfills_the_gpu_by_itself_is_explained():
    def compute(_):
        raise torch.OutOfMemoryError

    with pytest.raises(ClaimlineError, match=r"no room for one row.*runtime\.device"):
        Runtime("cuda").map(compute, ["a", "b"], identity=str, batch_characters=60, label=None)
