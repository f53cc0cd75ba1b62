"""How a sentence bears on a claim. Agreement is on the label."""

from functools import partial
from operator import eq
from pathlib import Path
from statistics import fmean

import torch
import transformers

from benchmarks import texts
from benchmarks.contest import Case, timed
from benchmarks.flops import encoder_flops
from benchmarks.peer_process import PeerProcess
from claimline.config.params import PretrainedModels
from claimline.inference.models.hub import fetch
from claimline.inference.models.nli import STANCE_OF, Nli
from claimline.inference.runtime import Runtime

_PAIRS = 600
_MAX_TOKENS = 512
_LABEL_OF = {stance: label for label, stance in STANCE_OF.items()}


def case(claims: texts.Justified, scale: float, runtime: Runtime, others: PeerProcess) -> Case:
    name = PretrainedModels().nli
    folder = fetch(name, "models.nli", Path())
    ours = Nli(folder, runtime)
    pipeline = transformers.pipeline("text-classification", str(folder), device="cpu", dtype=torch.float32)
    lengths = {
        pair: len(pipeline.tokenizer.encode(*pair, truncation=True, max_length=_MAX_TOKENS))
        for pair in texts.pairs(claims, max(2, round(_PAIRS * scale)))
    }

    def piped(pairs: list[tuple[str, str]], batch_size: int) -> list[str]:
        asked = [{"text": premise, "text_pair": hypothesis} for premise, hypothesis in pairs]
        rows = pipeline(asked, batch_size=batch_size, truncation=True, max_length=_MAX_TOKENS)
        return [row["label"].lower() for row in rows]

    return Case(
        model=name,
        unit="pairs",
        items=sorted(lengths, key=lambda pair: -lengths[pair]),
        ours=lambda pairs: [_LABEL_OF[each.stance] for each in ours.infer(pairs)],
        peers={"transformers pipeline": partial(timed, piped)}
        | others.sentence_transformers("nli", folder, _MAX_TOKENS),
        batch_sizes=(1, 4, 8, 16, 32),
        trial_items=32,
        agreement=lambda labels, reference: fmean(map(eq, labels, reference)),
        flops=lambda _: encoder_flops(pipeline.model.config, lengths.values()),
    )
