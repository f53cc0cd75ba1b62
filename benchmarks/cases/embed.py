"""Vectors of claims and sentences. Agreement is on each claim's best match among all the sentences."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks import texts
from benchmarks.contest import Case, timed
from benchmarks.flops import encoder_flops
from benchmarks.peer_process import PeerProcess
from claimline.config.params import PretrainedModels
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.hub import fetch
from claimline.inference.runtime import Runtime

_QUERIES = 500


def case(claims: texts.Justified, scale: float, runtime: Runtime, others: PeerProcess) -> Case:
    name = PretrainedModels().encoder
    folder = fetch(name, "models.encoder", Path())
    ours = Encoder(folder, runtime)
    tokenize = partial(transformers.AutoTokenizer.from_pretrained(folder), truncation=True, max_length=ours.max_tokens)
    network = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    queries, sentences = texts.queries_and_sentences(claims, max(2, round(_QUERIES * scale)))
    lengths = {text: len(tokenize(text)["input_ids"]) for text in (*queries, *sentences)}
    items = sorted(lengths, key=lambda text: -lengths[text])
    is_query = np.isin(items, queries)

    @torch.inference_mode()
    def plain(batch: list[str], batch_size: int) -> list[Any]:
        sums = []
        for start in range(0, len(batch), batch_size):
            inputs = tokenize(batch[start : start + batch_size], padding=True, return_tensors="pt")
            sums.append((network(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1))
        return list(torch.nn.functional.normalize(torch.cat(sums)).numpy())

    def matches(rows: list[Any]) -> Any:
        vectors = np.array(rows, dtype=np.float64)
        return (vectors[is_query] @ vectors[~is_query].T).argmax(1)

    return Case(
        model=name,
        unit="texts",
        items=items,
        ours=lambda batch: list(ours.embed(batch)),
        peers={"transformers": partial(timed, plain)} | others.sentence_transformers("embed", folder, ours.max_tokens),
        batch_sizes=(8, 16, 32, 64),
        trial_items=64,
        agreement=lambda rows, reference: float((matches(rows) == matches(reference)).mean()),
        flops=lambda _: encoder_flops(network.config, lengths.values()),
    )
