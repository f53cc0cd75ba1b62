"""Fetching a pretrained model, from a folder and from a loopback server that plays the hub."""

import hashlib
import io
import json
from functools import partial
from http.server import BaseHTTPRequestHandler

import huggingface_hub
import pytest
import sentencepiece
import torch
import transformers
from safetensors.torch import save_file

from claimline.errors import ClaimlineError, InputError
from claimline.inference.models import hub
from claimline.inference.models.hub import fetch
from programs import serving

COMMIT = "a" * 40
TEXT = "the ferry carries people to the island"
CONFIG = transformers.LlamaConfig(
    vocab_size=40, hidden_size=8, intermediate_size=8, num_hidden_layers=1, num_attention_heads=2
)


@pytest.fixture(scope="module")
def pieces():
    options = {"model_type": "bpe", "vocab_size": 40, "minloglevel": 2, "num_threads": 1}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([TEXT]), model_writer=(saved := io.BytesIO()), **options
    )
    return saved.getvalue()


@pytest.fixture
def published(tmp_path, pieces, monkeypatch):
    """A model laid out as Vicuna is: weights in two files, and SentencePiece's file alone for a tokenizer."""
    monkeypatch.setattr("claimline.inference.models.conversion.user_cache_path", lambda _: tmp_path / "cache")

    def publish(stem="pytorch_model", suffix="bin"):
        CONFIG.save_pretrained(folder := tmp_path / "model")
        (folder / "tokenizer.model").write_bytes(pieces)
        (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "LlamaTokenizer"}')
        weights = transformers.LlamaForCausalLM(CONFIG).state_dict()
        places = {key: f"{stem}-0000{1 + at % 2}-of-00002.{suffix}" for at, key in enumerate(weights)}
        for name in set(places.values()):
            part = {key: value for key, value in weights.items() if places[key] == name}
            (torch.save if suffix == "bin" else save_file)(part, folder / name)
        (folder / f"{stem}.{suffix}.index.json").write_text(json.dumps({"metadata": {}, "weight_map": places}))
        return folder, weights

    return publish


def weights_in(folder):
    return transformers.AutoModelForCausalLM.from_pretrained(folder).state_dict()


@pytest.mark.parametrize("layout", [("pytorch_model", "bin"), ("model", "safetensors")])
def test_a_model_with_only_sentencepieces_file_is_fetched_and_reads_as_that_file_says(published, pieces, layout):
    folder, weights = published(*layout)
    found = fetch(str(folder), "models.llm", folder)
    tokens = transformers.AutoTokenizer.from_pretrained(found)(TEXT, add_special_tokens=False).input_ids
    assert tokens == sentencepiece.SentencePieceProcessor(model_proto=pieces).encode(TEXT)
    torch.testing.assert_close(weights_in(found), weights)


@pytest.mark.parametrize("layout", [("pytorch_model", "bin"), ("model", "safetensors")])
@pytest.mark.parametrize("lost", ["{}-00002-of-00002.{}", "{}.{}.index.json", "config.json"])
def test_a_folder_that_lacks_a_part_is_refused_with_its_name(published, layout, lost):
    folder, _ = published(*layout)
    (folder / lost.format(*layout)).unlink()
    with pytest.raises(InputError, match=f"lacks {lost.format(*layout)}. "):
        fetch(str(folder), "models.llm", folder)


def test_a_file_of_weights_that_was_cut_short_is_named(published):
    folder, _ = published()
    shard = folder / "pytorch_model-00002-of-00002.bin"
    shard.write_bytes(shard.read_bytes()[:1000])
    with pytest.raises(InputError, match=f"{shard.name} is cut short"):
        fetch(str(folder), "models.llm", folder)


def test_an_interrupted_download_is_finished_by_the_next_call_and_the_hub_is_then_left_alone(
    published, tmp_path, monkeypatch
):
    folder, weights = published()
    files, withheld, asked = {path.name: path.read_bytes() for path in folder.iterdir()}, ["00002-of-00002.bin"], []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(path := self.path.partition("?")[0])
            if path.endswith(tuple(withheld)):
                return self.send_error(400)
            listing = [{"type": "file", "path": name, "size": len(data), "oid": "0"} for name, data in files.items()]
            body = (
                files.get(path.rpartition("/")[2])
                or json.dumps(listing if "/tree/" in path else {"id": "owner/model", "sha": COMMIT}).encode()
            )
            self.send_response(200)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", len(body))
            self.end_headers()
            return self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    with serving(Hub) as address:
        download = partial(huggingface_hub.snapshot_download, endpoint=address, cache_dir=tmp_path / "hub", token=False)
        monkeypatch.setattr(hub, "snapshot_download", download)
        with pytest.raises(ClaimlineError, match="could not be downloaded"):
            fetch(f"owner/model@{COMMIT}", "models.llm", tmp_path)
        assert len(list((tmp_path / "hub").rglob("*.bin"))) == 1
        withheld.clear()
        found = fetch(f"owner/model@{COMMIT}", "models.llm", tmp_path)
        asked.clear()
        assert (fetch(f"owner/model@{COMMIT}", "models.llm", tmp_path), asked) == (found, [])
    torch.testing.assert_close(weights_in(found), weights)
