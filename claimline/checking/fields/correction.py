from claimline.checking.pipeline import Batch
from claimline.methods.editing.correcting import offered


def correction(batch: Batch) -> list[str | None]:
    return list(map(offered, batch.trials))
