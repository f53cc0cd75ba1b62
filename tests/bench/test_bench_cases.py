from dataclasses import replace
from types import SimpleNamespace

import pytest

from benchmarks import texts
from benchmarks.cases import check, reader
from benchmarks.cases.setup import Setup
from benchmarks.champion import Champion
from benchmarks.contest import Unavailable, contest
from benchmarks.peer_process import PeerProcess
from claimline.inference.runtime import Runtime
from claimline.methods.reading.readings import Question
from claimline.records import Document
from scripted_version import MANIFEST

CARRIED = {
    "__init__.py": "",
    "inference/models/reader.py": """
import time
class Reader:
    def read(self): time.sleep(0.1)
""",
    "checking/chain.py": """
import os, time
from claimline.inference.models.reader import Reader
class Chain:
    def __init__(self, manifest, version, device): pass
    def answer(self, claims, documents, fields, dates):
        assert fields == ["verdict", "reason"]
        Reader().read()
        time.sleep(0.1)
        exact = os.environ["CLAIMLINE_FAST_PATH"] == "off"
        return [{"verdict": "false" if exact and "bridge" in claim else "true"} for claim in claims]
""",
}
QUESTIONS = [
    Question(
        "The bridge cost 4 million dollars.",
        [
            Document("a", "The bridge cost 4 million dollars, the city said."),
            Document("b", "An audit found that the bridge cost 6 million dollars in the end."),
        ],
    ),
    Question("The school has 300 pupils.", [Document("c", "The school has 300 pupils.")]),
]


@pytest.fixture
def setup(tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "questions", lambda: QUESTIONS)
    return Setup(1, Runtime(), PeerProcess(tmp_path / "no-python", tmp_path / "log", tmp_path), tmp_path)


def test_the_check_is_skipped_without_a_workspace(setup):
    with pytest.raises(Unavailable, match="--workspace"):
        check.case(setup)


def test_the_check_runs_the_champions_own_code_with_the_fast_path_and_without(setup, tmp_path):
    files = {f"code/claimline/{name}": text for name, text in CARRIED.items()}
    for name, text in (files | {"artifacts/claimline.json": MANIFEST.model_dump_json()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    champion = Champion(tmp_path / "artifacts/claimline.json", "1")
    result = contest(check.case(replace(setup, champion=champion)), {})
    assert result["agreement"] == 0.5
    assert 0.1 < result["share_in_reader"] < 0.9
    assert not list(champion.code.rglob("*.pyc"))


def test_pairs_are_distinct_and_no_more_claims_are_planned_than_needed():
    def planned(*passages):
        return SimpleNamespace(
            pairs=[SimpleNamespace(passage=SimpleNamespace(text=each), statement="claim") for each in passages]
        )

    plans = iter([planned("a", "a", "b"), planned(), planned("c", "d"), last := planned("e")])
    assert reader.pairs_of(plans, 3) == [("a", "claim"), ("b", "claim"), ("c", "claim")]
    assert next(plans) is last


def test_the_reader_agrees_with_transformers_on_joined_and_single_passages(setup, pretrained):
    case = reader.case(replace(setup, reader=str(pretrained("detector"))))
    joined, *single = (passage for passage, _ in case.items)
    assert "audit" in joined and "city" in joined
    assert any("audit" in each and "city" not in each for each in single)
    result = contest(case, {})
    assert result["agreement"] == 1
    assert "make bench" in result["peers"]["sentence-transformers openvino int8"]["missing"]
