"""Every network's CUDA path, against the CPU's. The networks are tiny and untrained, so nothing is downloaded."""

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from claimline.inference.devices import choose_device
from claimline.inference.llm.interface import Prompt
from claimline.inference.llm.local import LocalLlm
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.infiller import Infiller, Masked
from claimline.inference.models.tower import Tower
from claimline.inference.runtime import Runtime
from claimline.inference.settings import RuntimeSettings
from claimline.methods.detection.detector import Rated, TrainingSet
from claimline.methods.detection.kinds import load_detector, new_detector
from claimline.methods.detection.settings import DetectorSettings
from claimline.methods.editing.settings import EditorSettings
from claimline.methods.editing.training import train_editor
from claimline.methods.rating.checkers.briefs import Brief, Examples, Statement
from claimline.methods.rating.checkers.kinds import CheckerKind
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.review_articles import ReviewArticle
from claimline.methods.retrieval.settings import RetrieverSettings
from claimline.methods.retrieval.training import train_projection, train_towers
from claimline.records import Case, Sentence

pytestmark = pytest.mark.skipif(choose_device("auto") != "cuda", reason="PyTorch finds no GPU that it can use")

SAID = {"true": "records confirm it", "half-true": "context is missing", "false": "a debunked hoax"}
CLAIM = "fares rose"
TUNING = {"epochs": 150, "batch_size": 6, "learning_rate": 5e-3}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    special = ["<pad>", "</s>", "<unk>", "<extra_id_0>", "<extra_id_1>"]
    words = [*special, *"ABCDE", *" ".join([CLAIM, *SAID.values()]).split()]
    core = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "<unk>"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    core.add_special_tokens(special)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>", model_max_length=256
    )
    ids = {"vocab_size": len(words), "pad_token_id": 0, "eos_token_id": 1}
    shape = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    t5 = {"d_model": 64, "d_ff": 128, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0, "dropout_rate": 0.0}
    torch.manual_seed(0)
    networks = {
        "bert": transformers.BertModel(transformers.BertConfig(**ids, **shape)),
        "llama": transformers.LlamaForCausalLM(transformers.LlamaConfig(**ids, **shape, initializer_range=0.1)),
        "t5": transformers.T5ForConditionalGeneration(transformers.T5Config(**ids, **t5)),
    }
    folder = tmp_path_factory.mktemp("tiny")
    for name, network in networks.items():
        network.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return folder


@pytest.fixture
def fast(tmp_path):
    runtime = Runtime.choose(RuntimeSettings(), exact=False, store=tmp_path / "store")
    assert runtime.device == "cuda"
    return runtime


def on_both(compute):
    return compute(Runtime("cuda")), compute(Runtime("cpu"))


@pytest.mark.parametrize(
    ("base", "settings"),
    [
        ("llama", {"penalties": [0.1], "wording_layers": 1}),
        ("bert", {"kind": "encoder", "combine": "learned", **TUNING}),
        ("llama", {"kind": "seq2seq", "lora_rank": 4, **TUNING}),
        ("t5", {"kind": "seq2seq", **TUNING}),
    ],
)
def test_a_checker_that_learned_on_the_gpu_rates_alike_on_the_cpu(tiny, fast, tmp_path, base, settings):
    def kind(runtime):
        return CheckerKind(CheckerSettings(**settings), Encoder(tiny / "bert", runtime), lambda: tiny / base)

    examples = Examples([Brief(CLAIM, (Statement(text),)) for text in SAID.values()] * 2, list(SAID) * 2)
    kind(fast).train(examples, examples, tmp_path / "checker", "test")
    gpu, cpu = on_both(lambda runtime: kind(runtime).load(tmp_path / "checker").rate(examples.briefs))
    assert [each.rating for each in gpu] == examples.ratings
    assert [each.probabilities for each in gpu] == [pytest.approx(each.probabilities, abs=0.01) for each in cpu]


def test_the_detector_learns(tiny, fast, tmp_path):
    cases = [Case(CLAIM, [Sentence(0, 0, "", text, 1)], True) for text in SAID.values()]
    settings = DetectorSettings(**TUNING, frozen_layers=0, lessons=0)
    claims = Rated(cases, list(SAID))
    new_detector("blended", tmp_path, fast).train(TrainingSet(claims, claims, [], claims, []), tiny / "bert", settings)
    gpu, cpu = on_both(lambda runtime: [each.verdict for each in load_detector(tmp_path, runtime).detect(cases)])
    assert gpu == cpu == list(SAID)


def test_the_editor_learns(tiny, fast, tmp_path):
    gaps, words = [Masked(text, ("fares ", "")) for text in SAID.values()], [text.split()[1] for text in SAID.values()]
    restorations = [(gap, [word]) for gap, word in zip(gaps, words, strict=True)]
    train_editor(Infiller(tiny / "t5", fast), restorations, [], EditorSettings(**TUNING), tmp_path)
    gpu, cpu = on_both(lambda runtime: [filled[0] for filled in Infiller(tmp_path, runtime).fill(gaps, beams=2)])
    assert gpu == cpu == [f"fares {word}" for word in words]


@pytest.mark.parametrize("towers", [False, True])
def test_the_retriever_learns(tiny, fast, tmp_path, towers):
    texts = list(SAID.values())
    reviews = [ReviewArticle(claim, ["Fares"], text) for claim, text in zip("ABC", texts, strict=True)]
    settings = RetrieverSettings(**TUNING, sentences=1)
    if towers:
        train_towers([Tower(tiny / "bert", fast)] * 2, reviews, reviews, settings, tmp_path)
    else:
        train_projection(Encoder(tiny / "bert", fast), reviews, reviews, settings, tmp_path)
    gpu, cpu = on_both(
        lambda runtime: Retriever.load(tmp_path, Encoder(tiny / "bert", runtime)).similarities(list("ABC"), [texts] * 3)
    )
    assert list(np.argmax(gpu, axis=1)) == [0, 1, 2]
    assert np.array(gpu) == pytest.approx(np.array(cpu), abs=0.01)


def test_the_llm_draws_the_same_samples(tiny, fast):
    prompts, options = [Prompt(text) for text in (CLAIM, *SAID.values())], {"max_tokens": 12, "temperature": 0.7}
    gpu, cpu = on_both(lambda runtime: LocalLlm(tiny / "llama", runtime).reply(prompts, **options))
    assert (gpu, len(set(gpu)) > 1) == (cpu, True)
    assert any(LocalLlm(tiny / "llama", fast).reply(prompts, **options))
