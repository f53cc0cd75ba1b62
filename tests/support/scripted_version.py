"""A registered version's files, whose `Chain` only waits: a real process with real pauses, and no weights.

A claim's first word is its name in the log. "takes 2" makes it read for two seconds, "fails" makes its batch raise,
"crashes" ends the process, and "waits" holds it until the file `go` exists. The words in the file `mood` count
as part of every claim.
"""

import shutil

from claimline.checking.loaded_model import LoadedModel
from claimline.checking.manifest import Manifest
from claimline.system.fingerprints import PACKAGE
from claimline.system.pauses import give_way

MANIFEST = Manifest(
    name="claimline",
    profile="scripted",
    digest="",
    fields=["verdict", "reason"],
    folders=["reader", "spotter"],
    settings={},
    metrics={},
    requirements=[],
)
CHAIN = """
import os, re, time
import numpy as np
try:
    from claimline.system.pauses import give_way
except ModuleNotFoundError:
    give_way = lambda: None


class Chain:
    def __init__(self, manifest, version, **options):
        self.folder = manifest.parent

    def note(self, event, claims):
        with (self.folder / "log").open("a") as log:
            print(event, *(claim.split()[0] for claim in claims), file=log)

    def answer(self, claims, documents, fields, dates=()):
        self.note("start", claims)
        text = " ".join([*claims, *(mood.read_text() for mood in self.folder.glob("mood"))])
        for _ in range(int(100 * sum(map(float, re.findall(r"takes (\\d+)", text))))):
            time.sleep(0.01)
            give_way()
        while "waits" in text and not (self.folder / "go").exists():
            time.sleep(0.01)
            give_way()
        if "crashes" in text:
            os._exit(1)
        if "fails" in text:
            raise RuntimeError
        self.note("end", claims)
        sizes = [sum(len(text) for _, text in each) for each in documents]
        return [{"verdict": "false", "reason": f"{claim} {size}"} for claim, size in zip(claims, sizes)]

    def spot(self, sentences):
        self.note("spot", sentences[:1])
        return [True] * len(sentences)

    def embed(self, texts):
        return np.ones((len(texts), 2), dtype=np.float32)
"""


class ScriptedVersion:
    def __init__(self, folder, version="1", *, pauses=True):
        self.folder, code = folder / "artifacts", folder / "code" / "claimline"
        for each in (self.folder, code / "checking", code / "system"):
            each.mkdir(parents=True)
        (code / "__init__.py").touch()
        (code / "checking" / "chain.py").write_text(CHAIN)
        for name in ("errors.py", *["system/pauses.py"] * pauses):
            shutil.copy(PACKAGE / name, code / name)
        (self.folder / "manifest.json").write_text(MANIFEST.model_dump_json())
        self.model = LoadedModel(self.folder / "manifest.json", version, pause=give_way)
        self.reset()

    @property
    def log(self):
        return (self.folder / "log").read_text().splitlines()

    def reset(self):
        (self.folder / "log").write_text("")
        (self.folder / "go").unlink(missing_ok=True)

    def go(self):
        (self.folder / "go").touch()
