"""Teach T5 to restore a masked sentence from its role-tagged paraphrase, and to correct a claim."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import torch

from claimline.inference.fast.learning import trainable_in_int16
from claimline.inference.fast.linear import trainable
from claimline.inference.fast.t5 import T5
from claimline.inference.models.infiller import Infiller, Masked
from claimline.inference.models.rewriter import Rewriter
from claimline.inference.models.tuning import save_tuned, tune, tunes_in_integers
from claimline.methods.detection.corrected import Corrected
from claimline.methods.editing.differences import legible
from claimline.methods.editing.settings import EditorSettings

Restoration = tuple[Masked, Sequence[str]]
"""A masked sentence, and what stood in its gaps."""


def train_editor(
    base: Infiller,
    restorations: Sequence[Restoration],
    lessons: Sequence[Corrected],
    settings: EditorSettings,
    folder: Path,
    name: str = "editor",
) -> list[float]:
    rewriter = Rewriter(base.folder, base.runtime)
    examples = [(base.source(masked), base.target(fillings)) for masked, fillings in restorations]
    for lesson in lessons:
        examples.append((rewriter.source(legible(lesson.evidence), legible(lesson.claim)), legible(lesson.correction)))
    network = base.load_network(torch.float32, **({} if settings.dropout else {"dropout_rate": 0.0}))
    network.get_input_embeddings().requires_grad_(False)
    kernel = trainable_in_int16 if tunes_in_integers(base, network) else trainable
    packed = T5(network, kernel) if base.runtime.device == "cpu" and not settings.dropout else None
    tokenizing = Lock()

    def loss_of(batch: list[tuple[str, str]]) -> torch.Tensor:
        sources, targets = zip(*batch, strict=True)
        if packed:
            with tokenizing:
                tokens = base.tokens(sources), base.tokens(targets)
            return packed.loss(*tokens)
        return network(**base.inputs(sources), labels=base.labels(targets), use_cache=False).loss

    losses = tune(base, network, examples, loss_of, settings, name=name, parallel=packed is not None)
    save_tuned(base, network, folder)
    return losses
