"""Networks of a few thousand random weights. They pass through every mechanism at once, and know nothing."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from programs import CHECKOUT

NLI_LABELS = dict(enumerate(["entailment", "neutral", "contradiction"]))
SHAPE = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
_SPECIAL = ["<pad>", "</s>", "<s>", *(f"<extra_id_{number}>" for number in range(9))]
_CHAT = "{% for turn in messages %}{{ turn.content }}\n{% endfor %}"
_MODEL_OF = {
    "encoder": ("encoder", "claim_tower", "sentence_tower", "study_encoder", "study_detector"),
    "nli": ("nli", "detector", "reader"),
    "judge": ("edit_judge", "judge"),
    "llama": ("llm", "checker", "study_gpt"),
    "t5": ("editor", "study_seq2seq"),
    "masked": ("study_roberta",),
}


def make_tiny_models(folder):
    """Returns the section `models` of params.yaml."""
    tokenizer = tiny_tokenizer()
    ids = {"vocab_size": len(tokenizer), "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
    bert = transformers.BertConfig(**ids, **SHAPE, id2label=NLI_LABELS)
    t5 = {"d_model": 64, "d_ff": 64, "d_kv": 32, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0}
    torch.manual_seed(0)
    networks = {
        "encoder": transformers.BertModel(bert),
        "nli": transformers.BertForSequenceClassification(bert),
        "judge": transformers.BertForSequenceClassification(bert),
        "masked": transformers.BertForMaskedLM(bert),
        "llama": transformers.LlamaForCausalLM(transformers.LlamaConfig(**ids, **SHAPE)),
        "t5": transformers.T5ForConditionalGeneration(transformers.T5Config(**ids, **t5)),
    }
    # With nothing but its words in a text's vector, the encoder finds a claim's evidence without having learned to.
    embeddings = networks["encoder"].embeddings
    for table in (embeddings.position_embeddings, embeddings.token_type_embeddings):
        table.weight.data.zero_()
    for name, network in networks.items():
        network.save_pretrained(folder / name)
        tokenizer.chat_template = _CHAT if name == "llama" else None
        tokenizer.save_pretrained(folder / name)
    return {role: str(folder / name) for name, roles in _MODEL_OF.items() for role in roles}


def tiny_tokenizer():
    core = Tokenizer(models.BPE())
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
    special, letters = [*_SPECIAL, "<mask>"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=1500, special_tokens=special, initial_alphabet=letters, show_progress=False
    )
    core.train([str(CHECKOUT / "data/sample/liar_plus/train2.tsv")], trainer)
    core.post_processor = processors.TemplateProcessing(
        single="$A </s>", pair="$A </s> $B </s>", special_tokens=[("</s>", 1)]
    )
    tokens = {"pad_token": "<pad>", "eos_token": "</s>", "bos_token": "<s>", "mask_token": "<mask>"}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, model_max_length=512, **tokens)


QUICK = {
    "ingest_claims": {"documents": 1},
    "group_topics": {"domains": {"Money": ["Economy", "Taxes", "State Budget"], "Votes": ["Elections", "Jobs"]}},
    "argue": {"max_tokens": 8, "refinements": 1},
    "train_detector": {"lessons": 4, "frozen_layers": 1},
    "read_evidence": {"lessons": 20},
    "give_verdicts": {"claims": 30},
    "train_tagger": {"epochs": 1, "batch_size": 8},
    "tag_roles": {"pairs": 10},
    "gather_corrections": {"for_ranker": 6},
    "train_editor": {"lessons": 10},
    "edit": {"claims": 2, "beams": 2},
    "judge_edits": {"controls": 2},
    "evaluate": {"resamples": 100},
    "hold_out": {"corrections": 2, "references": 2, "probes": 20},
}
"""Parameters with which each stage does a little of all its work."""
