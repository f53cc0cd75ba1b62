"""The products in integers, with each set of instructions that this processor can run."""

import numba
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import gelu

from claimline.inference.fast.fusing import with_gelu, with_norm
from claimline.inference.fast.int8 import ByteProduct, in_8_bits
from claimline.inference.fast.int16 import in_16_bits, in_int16
from claimline.inference.fast.integers import Product, suits_integers
from claimline.inference.fast.learning import product as rounded_product
from claimline.inference.fast.learning import trainable_in_int16
from claimline.inference.fast.packing import Packing
from claimline.inference.fast.relative_int16 import IntegerAttention

# A processor with AVX-512 runs the narrow VNNI too.
PROCESSORS = {
    "avx2": ({"avx2"}, "avx2"),
    "avx2 with vnni": ({"avx2", "avx_vnni"}, "avx512_vnni"),
    "avx512": ({"avx2", "avx512_bw"}, "avx512_bw"),
    "avx512 with vnni": ({"avx2", "avx512_bw", "avx512_vnni"}, "avx512_vnni"),
}
shapes = given(rows=st.integers(1, 14), inputs=st.integers(1, 70), outputs=st.integers(1, 131))


@pytest.fixture(params=PROCESSORS, scope="module", autouse=True)
def processor(request):
    (claimed, needed), able = PROCESSORS[request.param], torch.cpu.get_capabilities()
    if not able.get(needed) and not all(map(able.get, claimed)):
        pytest.skip(f"This processor has no {needed}.")
    with pytest.MonkeyPatch.context() as patch, torch.no_grad():
        patch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(claimed, True))
        yield


def layer_and_rows(rows, inputs, outputs, **options):
    torch.manual_seed(0)
    return torch.nn.Linear(inputs, outputs, **options), torch.randn(rows, inputs)


@shapes
def test_int16_gives_the_layers_sums_in_any_shape(rows, inputs, outputs):
    layer, rows = layer_and_rows(rows, inputs, outputs, bias=outputs % 2)
    torch.testing.assert_close(in_int16([layer])(rows), layer(rows), atol=1e-3, rtol=0)


@settings(max_examples=10)
@shapes
def test_a_rows_sums_owe_not_a_bit_to_the_other_rows(rows, inputs, outputs):
    layer, rows = layer_and_rows(rows, inputs, outputs)
    rows *= 10.0 ** torch.arange(len(rows))[:, None]
    product = in_int16([layer])
    assert torch.equal(product(rows), torch.cat([product(row[None]) for row in rows]))


@pytest.mark.parametrize("weights", [torch.ones(4096), -torch.ones(4096), torch.eye(4096)[7]])
def test_the_largest_sums_do_not_overflow(weights):
    layer, _ = layer_and_rows(2, 4096, 1, bias=False)
    layer.weight[:] = weights
    rows = torch.stack([weights, -weights, 0 * weights]) * 300
    torch.testing.assert_close(in_int16([layer])(rows), layer(rows), atol=0, rtol=1e-3)


@settings(max_examples=15, deadline=None)
@given(rows=st.integers(1, 14), blocks=st.sampled_from([1, 3, 16]), outputs=st.integers(40, 131))
def test_int8_is_within_two_percent_despite_outliers_and_owes_nothing_to_other_rows(rows, blocks, outputs):
    layer, rows = layer_and_rows(rows, 256 * blocks, outputs, bias=outputs % 2)
    rows[0] += 5
    rows[1:, 7::256] = 60
    rows *= 10.0 ** torch.arange(len(rows))[:, None]
    product, exact = in_8_bits([layer]), layer(rows)
    assert ((product(rows) - exact).norm(dim=1) < 0.02 * exact.norm(dim=1)).all()
    assert torch.equal(product(rows), torch.cat([product(row[None]) for row in rows]))


def test_int8_keeps_the_bias_for_a_row_of_zeros_and_fuses_gelu():
    layer, rows = layer_and_rows(5, 256, 70)
    product = in_8_bits([layer])
    torch.testing.assert_close(product(0 * rows), layer(0 * rows))
    torch.testing.assert_close(with_gelu(product)(rows), gelu(product(rows)), atol=1e-4, rtol=0)


@pytest.mark.parametrize("width", [256, 384])
def test_int8_needs_vnni_and_whole_blocks(width):
    has_vnni = any("vnni" in name for name in torch.cpu.get_capabilities())
    assert type(in_8_bits([torch.nn.Linear(width, 8)])) is (ByteProduct if has_vnni and width == 256 else Product)


@shapes
def test_a_product_for_tuning_takes_either_factor_transposed(rows, inputs, outputs):
    torch.manual_seed(0)
    left, right = torch.randn(9 * rows, inputs), torch.randn(inputs, outputs)
    for ours in (left, left.T.contiguous().T):
        for theirs in (right, right.T.contiguous().T):
            torch.testing.assert_close(rounded_product(ours, theirs), left @ right, atol=2e-2, rtol=0)


@pytest.mark.parametrize("tuned", [True, False])
@pytest.mark.parametrize("size", [1.0, 1e-7])
def test_a_layer_in_int16_gets_the_gradients_of_float32(size, tuned):
    layer, rows = layer_and_rows(301, 70, 131)
    weights = [weight for weight in layer.requires_grad_(tuned).parameters() if tuned]
    pull, found = size * torch.randn(301, 131), []
    with torch.enable_grad():
        for compute in (layer, trainable_in_int16([layer])):
            sums = compute(rows.requires_grad_())
            found.append([sums, *torch.autograd.grad(sums, [rows, *weights], pull)])
    assert not torch.equal(found[0][0], found[1][0])
    for exact, ours in zip(*found, strict=True):
        assert (ours - exact).norm() < 1e-3 * exact.norm()


def test_a_programs_default_number_type_changes_nothing(request):
    layer, rows = layer_and_rows(3, 8, 8)
    expected = in_int16([layer])(rows)
    request.addfinalizer(lambda: torch.set_default_dtype(torch.float32))
    torch.set_default_dtype(torch.float64)
    assert torch.equal(in_int16([layer])(rows), expected)


def test_the_fused_activation_is_gelu():
    layer, rows = torch.nn.Linear(1, 1, bias=False), torch.linspace(-30, 30, 6001)[:, None]
    layer.weight[:] = 1
    torch.testing.assert_close(with_gelu(in_int16([layer]))(rows), gelu(rows), atol=1e-4, rtol=0)


@shapes
def test_the_fused_norm_is_layer_norm_of_the_sums_and_the_residual(rows, inputs, outputs):
    layer, rows = layer_and_rows(rows, inputs, outputs + 7)
    norm, residual = torch.nn.LayerNorm(outputs + 7, eps=0.1), torch.randn(len(rows), outputs + 7) + 3
    norm.weight.normal_(), norm.bias.normal_()
    expected = norm(layer(rows) + residual)
    torch.testing.assert_close(with_norm(in_int16([layer]), norm)(rows, residual), expected, atol=2e-3, rtol=0)


@settings(max_examples=15, deadline=None)
@given(
    lengths=st.lists(st.integers(1, 140) | st.just(512), min_size=1, max_size=3),
    size=st.sampled_from([3, 8, 64, 70]),
    sharpness=st.sampled_from([0.1, 1, 4]),
)
def test_attention_by_distance_is_that_of_float32_and_owes_nothing_to_other_texts(lengths, size, sharpness):
    torch.manual_seed(0)
    tables, entries = torch.randn(2, 2, 1025, size), sharpness * torch.randn(sum(lengths), 3 * 2 * size)
    attend = IntegerAttention(*tables)
    together = attend(entries, Packing(lengths)).split(lengths)
    for text, ours in zip(entries.split(lengths), together, strict=True):
        keys, values, queries = text.unflatten(1, (3, 2, size)).permute(1, 2, 0, 3)
        places = (512 - torch.arange(len(text))[:, None] + torch.arange(len(text))).expand(2, -1, -1)
        scores = queries @ keys.mT + (queries @ tables[0].mT).gather(2, places)
        scores += (keys @ tables[1].mT).gather(2, places).mT
        exact = ((scores * (3 * size) ** -0.5).softmax(-1) @ values).transpose(0, 1).flatten(1)
        assert (ours - exact).norm() < 2e-3 * exact.norm()
        assert torch.equal(ours, attend(text, Packing([len(text)])))


@pytest.mark.parametrize("amx", [True, False])
def test_integers_give_way_to_bfloat16_only_with_amx(monkeypatch, amx):
    able = torch.cpu.get_capabilities() | {"avx512_bf16": True, "amx_bf16": amx}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: able)
    assert suits_integers(torch.ones(1)) is not amx


@pytest.mark.parametrize(("name", "value"), [("ENABLE_AVX", False), ("DISABLE_JIT", True), ("CPU_NAME", "generic")])
def test_floating_point_serves_if_numba_may_not_use_the_processors_instructions(monkeypatch, name, value):
    layer, rows = layer_and_rows(3, 8, 8)
    assert isinstance(in_16_bits([layer]), Product)
    monkeypatch.setattr(numba.config, name, value)
    product = in_16_bits([layer])
    assert not isinstance(product, Product)
    torch.testing.assert_close(product(rows), layer(rows), atol=1e-2, rtol=0)
