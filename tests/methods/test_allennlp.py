"""The real AllenNLP worker on small archives, where `claimline allennlp` has installed it; and its faults."""

import json
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pandas as pd
import pytest

from claimline.corpora.ewt_propbank import read_treebank
from claimline.errors import ClaimlineError, InputError
from claimline.inference.runtime import Runtime
from claimline.methods.editing.paper import masked_claims
from claimline.methods.editing.parsing import archives as fetching
from claimline.methods.editing.parsing.allennlp import ARCHIVES, AllenNlp
from claimline.methods.editing.parsing.allennlp_environment import PYTHON_VARIABLE, worker_python
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.records import Case, Sentence
from claimline.text.parses import as_tags, parse_texts, with_roles
from programs import CHECKOUT, run, serving, set_params


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    try:
        python = worker_python()
    except ClaimlineError:
        pytest.skip("`claimline allennlp` has not been run")
    folder = tmp_path_factory.mktemp("allennlp")
    gold = read_treebank(CHECKOUT / "data/sample/ewt_propbank")["train"]
    rows = [parse._replace(frames=[as_tags(frame, len(parse.words)) for frame in parse.frames]) for parse in gold]
    (folder / "parses.json").write_text(json.dumps(rows))
    run(python, CHECKOUT / "tests/support/allennlp_archives.py", "parses.json", folder, 8, cwd=folder)
    return {
        "roles_archive": str(folder / "srl/model.tar.gz"),
        "constituents_archive": str(folder / "ptb_trees/model.tar.gz"),
    }


def test_the_stages_run_through_the_real_predictors(archives, workspace, run_stages, nli, encoder):
    set_params(workspace, train_tagger={"backend": "allennlp", **archives}, tag_roles={"pairs": 10})
    run_stages("ingest_treebank", "train_tagger", "ingest_paraphrases", "tag_roles")
    scores = json.loads((workspace / "models/tagger/training.json").read_text())["metrics"]
    assert min(scores.values()) > 0.7
    assert pd.read_parquet("data/roles/pairs.parquet")["header"].str.contains("[V: ", regex=False).mean() > 0.5
    texts = ["The mayor raised 12 taxes.", "(", "It's a ( strange ] text: don't_ask"]
    plain, *odd = parse_texts(parser := AllenNlp(workspace / "models/tagger", Runtime(), 120), texts)
    assert with_roles(texts[0], plain) == "[ARG0: The mayor] [V: raised] [ARG1: 12 taxes]."
    assert {(0, 2), (3, 5)} <= set(plain.constituents)
    assert [len(parse.tags) for parse in odd] == [len(parse.words) for parse in odd]
    wrong = Case("The mayor raised 40 taxes.", [Sentence(0, 0, "a", texts[0], 1)], True)
    assert masked_claims([wrong], parser, nli, encoder) == [(with_roles(texts[0], plain), ("The mayor ", "."))]


def test_a_damaged_archive_is_named_by_the_real_worker(archives, tmp_path):
    for name in ARCHIVES:
        (tmp_path / name).write_text("not an archive")
    with pytest.raises(ClaimlineError, match=r"ended with code 1. It last said: .*not a gzip file"):
        AllenNlp(tmp_path, Runtime(), 120).parse([("Hello",)])


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("time.sleep(60)", "gave no answer in 1 seconds, and was stopped"),
        ("input(); print('[{', end='', flush=True); os.kill(os.getpid(), 9)", "was killed by signal 9"),
        ("sys.exit('No module named allennlp')", "ended with code 1. It last said: No module named allennlp"),
    ],
)
def test_a_worker_that_hangs_or_dies_gives_a_message(tmp_path, monkeypatch, fault, message):
    (python := tmp_path / "python").write_text(f"#!{sys.executable} -S\nimport os, sys, time\n{fault}\n")
    python.chmod(0o755)
    monkeypatch.setenv(PYTHON_VARIABLE, str(python))
    with pytest.raises(ClaimlineError, match=message):
        AllenNlp(tmp_path, Runtime(), 1 if "sleep" in fault else 60).parse([("word",) * 50_000])


def test_a_run_without_the_environment_stops_before_any_stage(workspace, cli, monkeypatch):
    monkeypatch.setenv(PYTHON_VARIABLE, str(workspace / "nowhere"))
    set_params(workspace, train_tagger={"backend": "allennlp"})
    done = cli("run", "tag_roles")
    assert (done.code, "Run `claimline allennlp`" in done.err, (workspace / "dvc.lock").exists()) == (1, True, False)


def test_an_archive_is_a_file_or_an_address(tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "user_cache_path", lambda name: tmp_path / "cache")
    (tmp_path / "a.tar.gz").write_text("weights")
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as url:
        settings = TaggerSettings(roles_archive="a.tar.gz", constituents_archive=f"{url}/a.tar.gz")
        assert [path.read_text() for path in fetching.fetch_archives(settings, tmp_path)] == ["weights"] * 2
        with pytest.raises(ClaimlineError, match=r"could not be downloaded .*train_tagger\.constituents_archive"):
            fetching.fetch_archives(settings.model_copy(update={"constituents_archive": f"{url}/b"}), tmp_path)
    with pytest.raises(InputError, match=r"is not a file. .*train_tagger\.roles_archive"):
        fetching.fetch_archives(settings, tmp_path / "elsewhere")
