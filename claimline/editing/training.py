"""Teach T5 to restore a masked sentence from its role-tagged paraphrase."""

from collections.abc import Sequence
from pathlib import Path

import torch

from claimline.digests import fraction
from claimline.editing.parsing import segments
from claimline.editing.settings import EditorSettings
from claimline.inference.infiller import Gap, Infiller
from claimline.inference.tuning import save_tuned, tune

Example = tuple[Gap, str]


def masked_example(original: str, header: str) -> Example | None:
    """Mask one run of nouns, adjectives or verbs, chosen by a hash of the pair. None if the sentence has none."""
    spans = segments(original)
    if not spans:
        return None
    start, end = spans[int(fraction(original + header) * len(spans))]
    return Gap(header, original[:start], original[end:]), original[start:end]


def train_editor(base: Infiller, examples: Sequence[Example], settings: EditorSettings, folder: Path) -> list[float]:
    network = base.load_network(torch.float32)
    network.get_input_embeddings().requires_grad_(False)

    def loss_of(batch: list[Example]) -> torch.Tensor:
        gaps, fillings = zip(*batch, strict=True)
        return network(**base.inputs(gaps), labels=base.targets(fillings)).loss

    losses = tune(base, network, examples, loss_of, settings, name="editor")
    save_tuned(base, network, folder)
    return losses
