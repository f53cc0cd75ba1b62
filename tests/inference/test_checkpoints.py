"""Checkpoints of other shapes than the profiles': each is followed, or refused."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import transformers

from claimline.errors import InputError
from claimline.inference.models.checkpoints import freeze, inherit_head
from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.files import copy_model, model_digest
from claimline.inference.runtime import Runtime
from claimline.inference.serialization import pack
from programs import replace_in

SHAPE = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
TOKENS = {"vocab_size": 50, "pad_token_id": 0}


def classifier(kind, **options):
    config = transformers.AutoConfig.for_model(kind, **SHAPE | TOKENS | options)
    return transformers.AutoModelForSequenceClassification.from_config(config)


def frozen(network):
    return {name for name, weight in network.named_parameters() if not weight.requires_grad}


@pytest.mark.parametrize(
    ("kind", "options", "parts"),
    [
        ("bert", {}, ["embeddings.", "layer.0.", "layer.1."]),
        (
            "deberta-v2",
            {"relative_attention": True, "norm_rel_ebd": "layer_norm"},
            ["embeddings.", "encoder.LayerNorm.", "layer.0.", "layer.1."],
        ),
        ("modernbert", {}, ["embeddings.", "layers.0.", "layers.1."]),
        ("gpt2", {}, ["wte.", "wpe.", "h.0.", "h.1."]),
        ("llama", {}, ["embed_tokens.", "layers.0.", "layers.1."]),
    ],
)
def test_the_embeddings_and_the_lowest_layers_are_frozen_under_any_name(kind, options, parts):
    freeze(network := classifier(kind, **options), 2, Path())
    assert frozen(network) == {name for name, _ in network.named_parameters() if any(part in name for part in parts)}
    assert all(any(part in name for name in frozen(network)) for part in parts)


@pytest.mark.parametrize(
    ("kind", "options"), [("albert", {}), ("bart", {"decoder_layers": 1, "decoder_attention_heads": 2})]
)
def test_a_network_without_one_stack_of_layers_is_refused(kind, options):
    with pytest.raises(InputError, match="Set frozen_layers to 0 or null"):
        freeze(classifier(kind, **options), 1, Path())


def test_a_two_label_head_keeps_its_probability_of_entailment(tmp_path):
    old = classifier("bert", id2label={0: "not_entailment", 1: "ENTAILMENT"}, initializer_range=1.0).eval()
    old.save_pretrained(tmp_path)
    replace_in(tmp_path / "config.json", '"architectures"', '"as in older checkpoints"')
    base, tokens = PairClassifier(tmp_path, Runtime()), torch.arange(1, 25).view(4, 6)
    new = base.load_network(torch.float32, num_labels=4, ignore_mismatched_sizes=True).eval()
    inherit_head(new, base, ["entailment", "neutral", "contradiction", "neutral"])
    torch.testing.assert_close(new(tokens).logits.softmax(-1)[:, 0], old(tokens).logits.softmax(-1)[:, 1])


@pytest.mark.parametrize("labels", [["NEGATIVE", "POSITIVE"], ["LABEL_0", "LABEL_1", "LABEL_2"]])
def test_a_head_whose_labels_mean_something_else_is_refused(tmp_path, labels):
    (network := classifier("bert", id2label=dict(enumerate(labels)))).save_pretrained(tmp_path)
    with pytest.raises(InputError, match=f"has the labels {', '.join(labels)}, expected entailment"):
        inherit_head(network, PairClassifier(tmp_path, Runtime()), ["entailment", "neutral"])


@pytest.fixture
def pooling(tiny_models, tmp_path):
    """A sentence encoder in the layout of Sentence Transformers."""

    def encoder(config, *further):
        folder = Path(shutil.copytree(tiny_models["encoder"], tmp_path / "encoder", dirs_exist_ok=True))
        places = {"Transformer": "", "Pooling": "1_Pooling"} | {kind: f"2_{kind}" for kind in further}
        steps = [{"type": f"sentence_transformers.models.{kind}", "path": path} for kind, path in places.items()]
        (folder / "modules.json").write_text(json.dumps(steps))
        if config:
            (folder / "1_Pooling").mkdir(exist_ok=True)
            (folder / "1_Pooling/config.json").write_text(json.dumps(config))
        return Encoder(folder, Runtime())

    return encoder


@pytest.mark.parametrize(
    ("config", "pooled"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda states: states[0]),
        ({"pooling_mode_mean_tokens": True}, lambda states: states.mean(0)),
        ({"pooling_mode": "max"}, lambda states: states.max(0).values),
        ({"pooling_mode": ["lasttoken"]}, lambda states: states[-1]),
    ],
)
def test_an_encoder_pools_as_its_checkpoint_says(pooling, config, pooled):
    encoder, texts = pooling(config, "Normalize"), ["Taxes rose.", "The ferry carries many people a day."]
    with torch.inference_mode():
        alone = [pooled(encoder.network(**encoder.tensors([text])).last_hidden_state[0]) for text in texts]
        expected = torch.nn.functional.normalize(torch.stack(alone))
        torch.testing.assert_close(encoder.vectors(encoder.network, texts), expected)
    assert encoder.embed(texts) == pytest.approx(expected.numpy(), abs=5e-3)


def test_the_pooling_goes_with_the_model_into_a_bundle_a_digest_and_a_dask_worker(pooling, tmp_path):
    mean = model_digest(pooling({"pooling_mode": "mean"}).folder)
    copy_model((encoder := pooling({"pooling_mode": "cls"})).folder, tmp_path / "copy")
    assert mean != model_digest(encoder.folder) == model_digest(tmp_path / "copy")
    assert "1_Pooling/config.json" in next(iter(pack(encoder._embed).files.values()))


@pytest.mark.parametrize(
    ("config", "further", "message"),
    [
        ({"pooling_mode": "mean"}, ["Dense"], "has a Dense layer"),
        ({"pooling_mode": ["cls", "mean"]}, [], "pools by cls and mean"),
        ({"pooling_mode_weightedmean_tokens": True}, [], "pools by weightedmean"),
        (None, [], "1_Pooling/config.json is missing"),
    ],
)
def test_a_pooling_that_cannot_be_followed_is_refused(pooling, config, further, message):
    with pytest.raises(InputError, match=message):
        pooling(config, *further).embed(["Taxes rose."])


def test_a_new_calibration_leaves_a_networks_digest_and_a_new_configuration_does_not(tmp_path):
    digests = []
    for name in ("model.safetensors", "training.json", "calibration.json", "config.json"):
        (tmp_path / name).write_text("{}")
        digests.append(model_digest(tmp_path))
    assert digests[0] == digests[1] == digests[2] != digests[3]
