"""The published corpora. These tests skip unless CLAIMLINE_DATA names their folder."""

from pathlib import Path

import pandas as pd
import pytest

from claimline.corpora.ewt_propbank import read_treebank
from claimline.corpora.fever_symmetric import read_corrections
from claimline.corpora.liar_plus import read_liar
from claimline.corpora.multifc import read_multifc
from claimline.corpora.politihop import read_politihop
from claimline.corpora.support.claims import SourceClaim
from claimline.corpora.support.downloads import PUBLIC_FILES
from claimline.errors import ClaimlineError
from claimline.flows.workspace.files import create_workspace
from claimline.labels import VERDICTS
from claimline.system.digests import file_digest
from claimline.tasks.support.corpora import gate_alignment
from claimline.tasks.support.stage import Stage
from claimline.text.files import fixed_rows, read_text
from layouts import ingested_both_ways, write_as_watclaimcheck


@pytest.fixture
def real_workspace(real_data, tmp_path, monkeypatch):
    create_workspace(tmp_path / "real", "cpu", real_data)
    monkeypatch.chdir(tmp_path / "real")


def test_the_ingested_corpora_have_the_published_counts(real_workspace, run_stages):
    run_stages("ingest_liar", "ingest_claims", "ingest_new", "assign_splits", "group_topics")
    liar = pd.read_parquet("data/liar/claims.parquet")
    assert pd.crosstab(liar["split"], liar["verdict"])[list(VERDICTS)].T.to_dict("list") == {
        "train": [3649, 3780, 2840],
        "validation": [420, 485, 379],
        "test": [460, 481, 342],
    }
    justified = liar[liar["id"].isin(pd.read_parquet("data/liar/documents.parquet")["id"])]
    assert justified["split"].value_counts().to_dict() == {"train": 10156, "validation": 1280, "test": 1258}
    joined = pd.read_parquet("data/topics/claims.parquet").query("corpus == 'multifc'")
    assert (joined["topics"].explode().nunique(), joined["domains"].explode().nunique()) == (26, 5)
    assert (joined["split"] == "test").sum() == 1598


def test_multifc_in_watclaimchecks_layout_gives_the_same_claims(real_data, real_workspace, run_stages, tmp_path):
    claims = read_multifc(real_data / "multifc", {}, 10).claims
    write_as_watclaimcheck(claims, tmp_path / "release")
    direct, rewritten = ingested_both_ways(Path(), tmp_path / "release", run_stages)
    assert (len(direct), direct) == (8212, rewritten)


def test_politihop_has_its_published_rulings(real_data):
    assert len(read_politihop(real_data / "politihop")) == 733


def as_published(path):
    return [
        (SourceClaim(cells[1], "liar_plus", cells[3], "true", "train", path.name, row), cells[15])
        for row, cells in fixed_rows(read_text(path), path.name, width=16)
    ]


@pytest.mark.parametrize("name", ["train2.tsv", "test2.tsv"])
def test_the_unrepaired_rows_fail_the_alignment_gate(real_data, real_workspace, name):
    stage = Stage("ingest_liar")
    gate_alignment(stage, "documents", as_published(real_data / "liar_plus" / "val2.tsv"))
    with pytest.raises(ClaimlineError, match="evidence is attached to its own claim"):
        gate_alignment(stage, "documents", as_published(real_data / "liar_plus" / name))


def test_the_pinned_checksums_are_those_of_the_published_files(real_data):
    present = {path: item.sha256 for name, item in PUBLIC_FILES if (path := real_data / name / item.file).exists()}
    assert len(present) >= 3
    assert {path: file_digest(path) for path in present} == present


def test_the_json_lines_release_gives_the_same_claims(real_data, tmp_path):
    folder = real_data / "liar_plus"
    later = sorted(folder.glob("**/*.jsonl"))
    if not later:
        pytest.skip("liar_plus holds none of the JSON Lines files")
    for path in (*later, *(path for path in folder.glob("*.tsv") if path.stem not in {each.stem for each in later})):
        (tmp_path / path.name).symlink_to(path)
    ours, published = ([(c.id, c.claim) for c in read_liar(place, {}).claims] for place in (tmp_path, folder))
    assert ours == published


def test_the_treebank_and_the_reference_corrections_are_whole(real_data):
    assert sum(map(len, read_treebank(real_data / "ewt_propbank").values())) == 16_566
    assert len({pair[1:] for pair in read_corrections(real_data / "fever_symmetric")}) == 354
