"""What `check` says before any model loads. There is no registry here, so a call that gets that far says so."""

import pytest

NO_REGISTRY = "There is no registry"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("claim,Source,evidence\nTaxes rose.,They fell.,\n")
    (tmp_path / "long.csv").write_text(f"claim,evidence\nTaxes rose.,{'x' * 40_000}\n")
    (tmp_path / "documents").mkdir()


def test_a_file_with_no_evidence_is_told_how_to_find_some_first(cli):
    told, last = cli("check", "--input", "in.csv").err.split("\n", 1)
    assert all(option in told for option in ("--column evidence=NAME", "--corpus", "--live"))
    assert last.startswith(NO_REGISTRY)


@pytest.mark.parametrize("options", [["--column", "Evidence=source"], ["--corpus", "documents"]])
def test_a_file_with_evidence_or_a_search_is_not_and_a_failed_start_leaves_nothing(cli, tmp_path, options):
    assert cli("check", "--input", "in.csv", "--output", "out.xlsx", *options).err.startswith(NO_REGISTRY)
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "long.csv", "documents"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--input", "in.csv", "--output", "documents/../in.csv"], "is the input file"),
        (["--input", "gone.csv", "--output", "in.csv"], "gone.csv is missing"),
        (["--input", "long.csv", "--output", "out.xlsx"], "a cell of Excel holds 32,767"),
        (["--input", "in.csv", "--column", "claim=Text"], "no column named Text, only claim, Source, evidence"),
        (["--input", "in.csv", "--corpus", "in.csv"], "is not a folder"),
        (["Taxes rose.", "--sheet", "May"], "--sheet says how to read --input"),
        (["x" * 2001], "the limit is 2,000"),
    ],
    ids=range(7),
)
def test_a_wrong_call_is_refused_before_any_work(cli, arguments, message):
    done = cli("check", *arguments)
    assert (done.code, message in done.err) == (2, True), done.err
