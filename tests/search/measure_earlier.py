"""How well earlier fact-checks are found, on the dev posts of CheckThat! 2020. Takes the path of its v3.zip."""

import os
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from claimline.config.params import PretrainedModels
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.hub import fetch
from claimline.inference.runtime import Runtime
from claimline.search.earlier.archive import Archive
from claimline.search.earlier.sources import FactCheckFiles


class Without(Archive):
    hidden = frozenset()

    def _scored(self, text):
        return [(check, score) for check, score in super()._scored(text) if check.id not in self.hidden]


def measure(release, encoder):
    def table(name, columns, header=0):
        return pd.read_csv(release.open(f"v3.0/{name}"), sep="\t", names=columns, header=header, dtype=str)

    posts = table("dev/tweets.queries.tsv", ["id", "text"]).set_index("id")["text"]
    pairs = table("dev/tweet-vclaim-pairs.qrels", ["post", "zero", "check", "one"], None)
    with TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        table("verified_claims.docs.tsv", ["id", "claim", "title"]).to_csv(path := Path(folder, "all.csv"), index=False)
        archive, rows = Without([FactCheckFiles(path)], encoder, print), []
        for post, right in pairs.groupby("post")["check"].agg(set).items():
            archive.hidden = frozenset()
            found = [
                (at, same) for at, (check, same) in enumerate(archive.nearest(posts[post]), 1) if check.id in right
            ]
            archive.hidden = right
            wrong = any(each.same for each in archive.nearest(posts[post]))
            rows.append((1 / found[0][0] if found else 0, any(same for _, same in found), wrong))
    return pd.DataFrame(rows, columns=["reciprocal rank", "marked same", "same without it"]).mean()


if __name__ == "__main__":
    print(
        measure(zipfile.ZipFile(sys.argv[1]), Encoder(fetch(PretrainedModels().encoder, "encoder", Path()), Runtime()))
    )
