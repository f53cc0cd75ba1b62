"""The fast causal forward pass, against Transformers."""

import copy

import pytest
import torch
import transformers

from claimline.inference.fast.decoding import continuations, decodes_plainly
from claimline.inference.fast.llama import Llama, is_llama
from claimline.inference.llm.interface import Prompt
from claimline.inference.llm.local import LocalLlm
from claimline.inference.runtime import Runtime
from claimline.methods.rating.prompts import generation

SHAPE = {"vocab_size": 40, "hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 6}
SCALED = {"factor": 8.0, "rope_theta": 1e4, "original_max_position_embeddings": 256}
VARIANTS = {
    "plain": {},
    "grouped": {"num_key_value_heads": 2, "tie_word_embeddings": True},
    "biased": {"attention_bias": True, "mlp_bias": True, "head_dim": 16, "num_key_value_heads": 1},
    "llama3": {"rope_parameters": {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0, **SCALED}},
    "yarn": {"rope_parameters": {"rope_type": "yarn", **SCALED}},
}


def random_llama(**options):
    """Its weights are exact in 16 bits, as those of a published model are."""
    torch.manual_seed(0)
    network = transformers.LlamaForCausalLM(transformers.LlamaConfig(**SHAPE, **options)).eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter.copy_((parameter + 0.15 * torch.randn_like(parameter)).bfloat16())
    return network


@pytest.fixture
def prompts():
    """Shared beginnings, a twin, one inside another, a single token, and more tokens than one chunk holds."""
    long, other = torch.randint(3, 40, (2, 800), generator=torch.Generator().manual_seed(1)).tolist()
    return [long[:90], other[:70], long, [5], long[:30] + other[:100], long[:90], long[:10]]


def greedy(_, logits):
    return logits.argmax(-1).tolist()


@pytest.mark.parametrize(
    ("variant", "dtype", "tolerance"),
    [*((name, torch.float32, 1e-3) for name in VARIANTS), ("grouped", torch.bfloat16, 0.3)],
)
def test_the_logits_of_every_step_are_those_of_transformers(prompts, variant, dtype, tolerance):
    network = random_llama(**VARIANTS[variant])
    assert is_llama(network.config)
    fast = copy.deepcopy(network)
    for parameter in fast.parameters():
        parameter.data = parameter.to(dtype)
    texts = [[7, 2], [8, 9, 3, 4], [2], [6, 6, 2], [9, 8, 7, 6], [3, 2], [4, 5, 6, 2]]
    seen = [[] for _ in prompts]

    def dictate(indices, logits):
        for index, row in zip(indices, logits, strict=True):
            seen[index].append(row.float())
        return [texts[index][len(seen[index]) - 1] for index in indices]

    assert continuations(Llama(fast), prompts, dictate, 4) == texts
    for prompt, text, rows in zip(prompts, texts, seen, strict=True):
        expected = network(torch.tensor([prompt + text[:-1]])).logits[0, -len(text) :]
        torch.testing.assert_close(torch.stack(rows), expected, atol=tolerance, rtol=0)


def test_any_of_several_end_tokens_ends_a_row(prompts):
    network = random_llama(eos_token_id=list(range(0, 40, 3)), pad_token_id=1)
    expected = [network.generate(torch.tensor([each]), max_new_tokens=40)[0, len(each) :].tolist() for each in prompts]
    assert continuations(Llama(network), prompts, greedy, 40) == expected
    assert len(set(map(len, expected))) > 2


def test_what_is_not_implemented_is_left_to_transformers():
    assert not is_llama(transformers.GPT2Config())
    assert not is_llama(transformers.LlamaConfig(rope_parameters={"rope_type": "dynamic", "factor": 2.0}))
    assert not decodes_plainly(transformers.GenerationConfig(repetition_penalty=1.1))
    assert decodes_plainly(transformers.GenerationConfig(do_sample=True, top_p=0.9, eos_token_id=[1, 2]))


def test_a_model_that_transformers_must_decode_is_not_held_twice(tmp_path):
    shape = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    network = transformers.LlamaForCausalLM(transformers.LlamaConfig(**shape, num_attention_heads=2))
    network.save_pretrained(tmp_path)
    assert LocalLlm(tmp_path, Runtime()).llama is not None
    transformers.GenerationConfig(repetition_penalty=1.1).save_pretrained(tmp_path)
    assert LocalLlm(tmp_path, Runtime()).llama is None


def test_the_real_model_answers_as_it_does_through_transformers(llm):
    slow = LocalLlm(llm.folder, llm.runtime)
    slow.llama = None
    asked = [generation("Fares rose.", text, "sentence") for text in ("Fares rose by 4% in May.", "Fares fell.")]
    asked.insert(1, Prompt("Say hello."))
    options = {"max_tokens": 12, "temperature": 0.7}
    assert decodes_plainly(llm.llama.generation_config)
    assert llm.reply(asked, **options) == slow.reply(asked, **options)
    words = [" fares", " the", "Hello"]
    assert llm.choose(asked, words) == [pytest.approx(row, abs=1e-3) for row in slow.choose(asked, words)]
