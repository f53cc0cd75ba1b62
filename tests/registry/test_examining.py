"""The flow's side of promotion: which rows a champion is asked about, and how often."""

import json
from types import SimpleNamespace

from batches import drop, rated_rows, scrambled
from claimline.config.params import Params
from claimline.flows.promoting import Promoter
from claimline.flows.recording import incoming_rows
from claimline.registry.connection import Registry
from claimline.registry.stored_answers import StoredAnswers


def test_each_file_is_screened_by_itself_and_the_reviews_never(ingested, run_stages, monkeypatch):
    rows = rated_rows(0, 300)
    truth = {row["claim"]: row["rating"] for row in rows}
    drop(ingested, "week-1.csv", rows[:100])
    drop(ingested, "week-2.csv", scrambled(rows[100:200], 1))
    (ingested / "data/incoming/reviews.jsonl").write_text("\n".join(map(json.dumps, scrambled(rows[200:], 1))))
    run_stages("ingest_new", "assign_splits", "group_topics", "hold_out")

    def examine(_, __, sets):
        return [
            each.assign(said=each["claim"].map(truth).where(each["kind"] != "probe", each["gold"])) for each in sets
        ]

    monkeypatch.setattr(Promoter, "examine", examine)
    files = incoming_rows(ingested).groupby("file")["content"].agg(list).to_dict() | {"removed.csv": ["a"]}
    found = Promoter(SimpleNamespace(workspace=ingested, params=Params()), None).screen(None, files)
    assert {each.file: each.is_bad for each in found} == {"week-1.csv": False, "week-2.csv": True}


def test_a_version_is_asked_each_thing_once_and_is_not_loaded_for_what_it_has_answered(tmp_path):
    registry, calls = Registry.open(None, tmp_path, create=True), []
    version = SimpleNamespace(name="claimline", version="1", run_id=registry.start_run("publish"))

    def load():
        calls.append("load")
        return SimpleNamespace(answer=lambda claims, *_: calls.extend(claims) or [{"verdict": each} for each in claims])

    def ask(*claims, text="Text."):
        documents, dates = [[("document 1", text)]] * len(claims), [None] * len(claims)
        found = StoredAnswers(registry, version, load).answer(claims, documents, ["verdict"], dates)
        assert [answer["verdict"] for answer in found] == list(claims)

    ask("a", "b", "a"), ask("b", "a"), ask("c", "a"), ask("a", text="Another text.")
    assert calls == ["load", "a", "b", "load", "c", "load", "a"]
