"""A Llama model with a byte-level tokenizer, in llama.cpp's format."""

import json
from pathlib import Path
from typing import Any

import gguf
from safetensors.torch import load_file


def write_gguf(source: str, target: str, number_type: str) -> None:
    folder = Path(source)
    config = json.loads((folder / "config.json").read_text("utf-8"))
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{number_type.upper()}"])
    _add_shape(writer, config)
    _add_tokenizer(writer, json.loads((folder / "tokenizer.json").read_text("utf-8")), config)
    _add_weights(writer, folder, config, gguf.GGMLQuantizationType[number_type.upper()])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: Any, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: Any, tokenizer: dict[str, Any], config: dict[str, Any]) -> None:
    """Prompts arrive as numbers, so the rules for splitting text are left at their default."""
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {index: text for text, index in tokenizer["model"]["vocab"].items()} | added
    indices = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("default")
    writer.add_token_list([tokens[index] for index in indices])
    writer.add_token_types([gguf.TokenType.CONTROL if index in added else gguf.TokenType.NORMAL for index in indices])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_weights(writer: Any, folder: Path, config: dict[str, Any], matrix_type: Any) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for path in sorted(folder.glob("*.safetensors")):
        for name, weight in load_file(path).items():
            if ".q_proj." in name or ".k_proj." in name:
                # llama.cpp rotates neighbours, where Transformers rotates a head's two halves.
                weight = weight.unflatten(0, (-1, 2, half_head)).transpose(1, 2).flatten(0, 2)
            kind = matrix_type if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
            numbers = gguf.quantize(weight.float().numpy(), kind)
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), numbers, raw_dtype=kind)
