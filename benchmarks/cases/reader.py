"""The reader, on the pairs that `check` gives it. Agreement is on the label."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import torch
import transformers

from benchmarks import texts
from benchmarks.cases.setup import Setup
from benchmarks.contest import Case, Run, share_equal, timed
from benchmarks.flops import encoder_flops
from claimline.config.params import PretrainedModels
from claimline.inference.models.classifier import Pair
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.hub import fetch
from claimline.inference.models.nli import STANCE_OF
from claimline.inference.models.reader import Reader
from claimline.methods.reading.readings import Plan, plan
from claimline.methods.reading.settings import PassageSettings

PAIRS = 200
_TRIAL_PAIRS = 8
_LABEL_OF = {stance: label for label, stance in STANCE_OF.items()}


def case(setup: Setup) -> Case:
    name, folder = _model(setup)
    # It lends its tokenizer, and never loads its weights.
    reader, (encoder, settings) = Reader(folder, setup.runtime), _planning(setup)
    pairs = pairs_of((plan(each, reader, encoder, settings) for each in texts.questions()), setup.count(PAIRS))
    pairs = [(reader.plain(passage), reader.plain(statement)) for passage, statement in pairs]
    lengths = dict(zip(pairs, map(len, reader.encoded(pairs)["input_ids"]), strict=True))
    items, config = sorted(pairs, key=lambda pair: -lengths[pair]), transformers.AutoConfig.from_pretrained(folder)

    @contextmanager
    def ours() -> Iterator[Run]:
        loaded = Reader(folder, setup.runtime)
        yield lambda some, _: timed(lambda: [_LABEL_OF[each.stance] for each in loaded.read(some)])

    @contextmanager
    def reference() -> Iterator[Run]:
        yield partial(timed, partial(_labels, reader, reader.load_network(torch.float32).eval()))

    return Case(
        model=name,
        unit="pairs",
        items=items,
        warm_up=[items[len(items) // 2], items[-1]],
        ours=ours,
        peers={"transformers float32": reference} | setup.others.cross_encoders(folder, max(lengths.values())),
        batch_sizes=(1, 4, 8),
        trial_items=_TRIAL_PAIRS,
        agreement=share_equal,
        flops=lambda _: encoder_flops(config, lengths.values()),
        tokens=sum(lengths.values()),
        goal=2,
    )


def pairs_of(plans: Iterable[Plan], count: int) -> list[Pair]:
    """All of one claim's before the next one's, which keeps the mix of lengths. A repeat would be read only once."""
    found: dict[Pair, None] = {}
    for each in plans:
        found |= dict.fromkeys((pair.passage.text, pair.statement) for pair in each.pairs)
        if len(found) >= count:
            break
    return list(found)[:count]


def _model(setup: Setup) -> tuple[str, Path]:
    if setup.champion and not setup.reader:
        return f"the reader of {setup.champion.name}", setup.champion.folder("reader")
    name = setup.reader or PretrainedModels().reader
    return name, fetch(name, "models.reader", Path()).absolute()


def _planning(setup: Setup) -> tuple[Encoder, PassageSettings]:
    if champion := setup.champion:
        settings = PassageSettings(**champion.manifest.settings["passages"])
        return Encoder(champion.folder("encoder"), setup.runtime), settings
    return Encoder(fetch(PretrainedModels().encoder, "models.encoder", Path()), setup.runtime), PassageSettings()


def _labels(reader: Reader, network: "transformers.PreTrainedModel", pairs: list[Pair], batch_size: int) -> list[str]:
    with torch.inference_mode():
        batches = (pairs[start : start + batch_size] for start in range(0, len(pairs), batch_size))
        logits = torch.cat([network(**reader.inputs(batch)).logits for batch in batches])
    return [network.config.id2label[index].lower() for index in logits.argmax(1).tolist()]
