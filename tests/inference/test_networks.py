"""The forward passes without padding, against Transformers' own."""

import random

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from claimline.errors import InputError
from claimline.inference.batching import groups
from claimline.inference.fast.beams import beam_search
from claimline.inference.fast.bert import Bert, is_supported
from claimline.inference.fast.int16 import in_16_bits
from claimline.inference.fast.linear import in_half, trainable
from claimline.inference.fast.t5 import T5
from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.models.rewriter import Rewriter
from claimline.inference.models.wording import WordingEncoder
from claimline.inference.runtime import Runtime
from claimline.methods.detection.probes import behaviour_probes

SHAPE = {"vocab_size": 50, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2}
RELATIVE = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"], "pooler_hidden_size": 32}
CONFIGS = {
    "bert": {},
    "roberta": {"max_position_embeddings": 514},
    "deberta-v2": RELATIVE | {"position_buckets": 16, "norm_rel_ebd": "layer_norm", "position_biased_input": False},
}


def classifier(kind, **changes):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SHAPE | CONFIGS[kind] | changes, initializer_range=0.3)
    return transformers.AutoModelForSequenceClassification.from_config(config).eval()


def texts_of(lengths):
    draw = random.Random(0)
    return [draw.choices(range(3, 50), k=length) for length in lengths]


def gradients(network, loss):
    network.zero_grad()
    loss.backward()
    return torch.cat([weight.grad.flatten() for weight in network.parameters()])


@pytest.mark.parametrize("kind", CONFIGS)
@settings(max_examples=12)
@given(st.lists(st.sampled_from([1, 2, 7, 8, 9, 40, 512]), min_size=1, max_size=4))
def test_packed_texts_get_the_logits_and_gradients_of_each_alone(kind, lengths):
    network, texts = classifier(kind), texts_of(lengths)
    sides = [[int(at > 3) for at in range(length)] for length in lengths]
    alone = [
        network(torch.tensor([text]), token_type_ids=torch.tensor([side])).logits
        for text, side in zip(texts, sides, strict=True)
    ]
    packed = Bert(network, trainable).logits(texts, sides)
    torch.testing.assert_close(packed, torch.cat(alone), atol=1e-4, rtol=1e-3)
    ours, theirs = gradients(network, packed.sum()), gradients(network, torch.cat(alone).sum())
    assert (ours - theirs).norm() < 1e-3 * theirs.norm()
    with torch.inference_mode():
        torch.testing.assert_close(Bert(network, in_half).logits(texts, sides), packed, atol=0.05, rtol=0)


@pytest.mark.parametrize("kind", CONFIGS)
@pytest.mark.parametrize("saved_as", [torch.float16, torch.float32])
@torch.inference_mode()
def test_dropping_the_wide_weights_changes_not_a_bit(kind, saved_as):
    network, texts = classifier(kind).to(saved_as).float(), texts_of([40, 9, 9, 1])
    expected, packed = Bert(network, in_16_bits).logits(texts), Bert(network, in_16_bits)
    packed.drop_wide_weights()
    assert torch.equal(packed.logits(texts), expected)
    assert network.base_model.embeddings.word_embeddings.weight.dtype is saved_as
    assert not [weight for weight in network.base_model.encoder.layer.parameters() if weight.dim() > 1]


def test_a_variant_that_is_not_written_out_is_left_to_transformers():
    assert all(is_supported(classifier(kind)) for kind in CONFIGS)
    assert not is_supported(classifier("bert", hidden_act="relu"))
    assert not is_supported(classifier("deberta-v2", conv_kernel_size=3))


@pytest.fixture(params=["with bfloat16", "without bfloat16"])
def processor(request, monkeypatch):
    """The products meant for AMX run on any processor with bfloat16."""
    able, narrow = dict(torch.cpu.get_capabilities()), request.param == "with bfloat16"
    if narrow and not able.get("avx512_bf16"):
        pytest.skip("This processor has no bfloat16.")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: able | {"amx_bf16": narrow})
    return request.param


def test_the_encoders_vectors_are_those_of_transformers_whatever_the_batch(pretrained, processor):
    tolerance = 5e-3 if processor == "with bfloat16" else 1e-3
    encoder = Encoder(pretrained("encoder"), Runtime())
    texts = [probe.evidence for probe in behaviour_probes()[:40]] + ["", "word " * 300]
    found = encoder.embed(texts)
    with torch.inference_mode():
        assert found == pytest.approx(encoder.vectors(encoder.network, texts).numpy(), abs=tolerance)
    assert [encoder.embed([text])[0] for text in texts[:8]] == [pytest.approx(row, abs=1e-5) for row in found[:8]]


@pytest.mark.usefixtures("processor")
@pytest.mark.parametrize("role", ["nli", "detector"])
@pytest.mark.slow
def test_a_classifier_keeps_the_labels_of_transformers_whatever_the_batch(pretrained, role):
    model = Nli(pretrained(role), Runtime())
    pairs = [(probe.evidence, probe.claim) for probe in behaviour_probes()[:90]]
    found = torch.tensor([list(row.values()) for row in model.classify(pairs)])
    with torch.inference_mode():
        theirs = model.network(**model.inputs(pairs)).logits.softmax(-1)
    assert found.argmax(1).tolist() == theirs.argmax(1).tolist()
    torch.testing.assert_close(found, theirs, atol=0.15, rtol=0)
    alone = torch.tensor([list(model.classify([pair])[0].values()) for pair in pairs[:8]])
    torch.testing.assert_close(alone, found[:8], atol=1e-5, rtol=0)


def test_a_model_with_one_label_is_refused_as_an_nli_model(nli, tmp_path):
    classifier("roberta", num_labels=1, vocab_size=len(nli.tokenizer)).save_pretrained(tmp_path)
    nli.tokenizer.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="Name an NLI model"):
        Nli(tmp_path, Runtime()).infer([("Fares rose.", "Fares fell.")])


@pytest.mark.usefixtures("processor")
def test_an_architecture_that_is_not_written_out_keeps_its_probabilities(nli, tmp_path):
    torch.manual_seed(0)
    shape = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48}
    config = transformers.BartConfig(**shape, vocab_size=len(nli.tokenizer), init_std=0.2)
    plain = transformers.BartForSequenceClassification(config).eval()
    plain.save_pretrained(tmp_path)
    nli.tokenizer.save_pretrained(tmp_path)
    model, pairs = (
        PairClassifier(tmp_path, Runtime()),
        [(probe.evidence, probe.claim) for probe in behaviour_probes()[:20]],
    )
    found = torch.tensor([list(row.values()) for row in model.classify(pairs)])
    with torch.inference_mode():
        theirs = plain(**model.inputs(pairs)).logits.softmax(-1)
    assert theirs.std(0).min() > 0.01
    torch.testing.assert_close(found, theirs, atol=0.01, rtol=0)


@pytest.mark.usefixtures("processor")
def test_the_wording_encoder_gives_rows_to_train_on_the_vectors_of_check_and_of_transformers(pretrained):
    wide, narrow = (
        WordingEncoder(pretrained("llm"), Runtime(dtype=dtype), 2) for dtype in (torch.float32, torch.bfloat16)
    )
    texts = [probe.claim for probe in behaviour_probes()[:20]]
    with torch.inference_mode():
        theirs = wide.vectors(wide.network, texts).numpy()
    assert wide.embed(texts).tolist() == narrow.embed(texts).tolist()
    assert wide.embed(texts) == pytest.approx(theirs, abs=5e-3)


def test_rows_to_train_on_are_read_as_check_reads_them(nli):
    pairs = [(probe.evidence, probe.claim) for probe in behaviour_probes()[:4]]
    assert Nli(nli.folder, Runtime(dtype=torch.bfloat16)).classify(pairs) == nli.classify(pairs)


@pytest.mark.parametrize("variant", [{}, {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}])
def test_t5_has_the_loss_and_gradients_of_transformers(variant):
    torch.manual_seed(0)
    shape = {"vocab_size": 50, "d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 2}
    config = transformers.T5Config(**shape, decoder_start_token_id=0, **variant)
    network, sources, targets = transformers.T5ForConditionalGeneration(config).eval(), [9, 9, 200], [4, 1, 30]
    sources, targets = texts_of(sources), texts_of(targets)
    theirs = sum(
        network(torch.tensor([source]), labels=torch.tensor([target])).loss * len(target) / 35
        for source, target in zip(sources, targets, strict=True)
    )
    ours = T5(network, trainable).loss(sources, targets)
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-4)
    ours, theirs = gradients(network, ours), gradients(network, theirs)
    assert (ours - theirs).norm() < 1e-3 * theirs.norm()


def test_beam_search_finds_what_transformers_finds(pretrained):
    writer = Rewriter(pretrained("editor"), Runtime())
    said = ["Thanks.", "The old ferry carries two hundred passengers in July.", "Fares rose last year."]
    sources = writer.tokens([f"translate English to German: {text}" for text in said])
    options = {"num_beams": 4, "num_return_sequences": 4, "length_penalty": 0.0, "max_new_tokens": 40}
    with torch.inference_mode():
        t5 = T5(writer.network, trainable)
        for source, found in zip(sources, beam_search(t5, sources, [40] * 3, 4), strict=True):
            theirs = writer.network.generate(
                torch.tensor([source]),
                **options,
                early_stopping=False,
                output_scores=True,
                return_dict_in_generate=True,
            )
            assert [tokens for tokens, _ in found] == [row[1 : row.index(1)] for row in theirs.sequences.tolist()]
            assert [score for _, score in found] == pytest.approx(theirs.sequences_scores.tolist(), abs=1e-3)
        short, cut = beam_search(t5, sources[:2], [40, 3], 4)
    assert (len(short), cut) == (4, [])


@given(st.lists(st.integers(1, 512), min_size=1, max_size=60), st.integers(1, 12))
def test_groups_hold_each_row_once_and_no_more_than_their_share(lengths, count):
    grouped = groups(lengths, count)
    assert sorted(row for group in grouped for row in group) == list(range(len(lengths)))
    assert len(grouped) <= count
    assert max(sum(lengths[row] for row in group) for group in grouped) <= sum(lengths) / count + max(lengths) + 1
