"""How often a claim's own justification is among the first five found: measure_recall.py LIAR_PLUS_FOLDER SPLIT"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from claimline.config.params import PretrainedModels
from claimline.corpora.liar_plus import read_liar
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.hub import fetch
from claimline.inference.runtime import Runtime
from claimline.search.folder.search import FolderFinder


def measure(corpus, split):
    claims = [each for each in read_liar(corpus, {}).claims if each.split == split and each.documents]
    encoder = Encoder(fetch(PretrainedModels().encoder, "encoder", Path()), Runtime())
    with TemporaryDirectory() as folder, TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        for each in claims:
            Path(folder, f"{each.id}.txt").write_text(each.documents[0].text, encoding="utf-8")
        finder = FolderFinder(Path(folder), encoder, print)
        for name, find in (("BM25 alone", finder.matches), ("Claimline", lambda claim: finder.find([claim])[0])):
            start = time.process_time()
            firsts = (list(dict.fromkeys(found.source for found in find(each.claim)))[:5] for each in claims)
            hits = sum(f"{each.id}.txt" in first for each, first in zip(claims, firsts, strict=True))
            print(
                f"{name}: {hits:,} of {len(claims):,}, {hits / len(claims):.1%}, in {time.process_time() - start:.0f} s"
            )


if __name__ == "__main__":
    measure(Path(sys.argv[1]), sys.argv[2])
