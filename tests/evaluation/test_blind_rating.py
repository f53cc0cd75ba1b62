"""Blind rating, through the command line."""

import json

import pandas as pd
import pytest


@pytest.fixture
def sheet(tmp_path, monkeypatch, cli):
    """Two editors' corrections of 8 claims. They agree on the first, and `shy` offers none for the last."""
    monkeypatch.chdir(tmp_path)
    rows = [(f"c{n}", system, f"=Claim {n}.", f"{word} {n}.") for n in range(8) for system, word in SYSTEMS.items()]
    edits = pd.DataFrame(rows, columns=["id", "system", "claim", "edited"]).assign(evidence="Fact.", corpus="liar_plus")
    edits.loc[1, "edited"], edits.loc[22, "edited"] = "Good 0.", None
    (tmp_path / "reports/predictions").mkdir(parents=True)
    edits.to_parquet("reports/predictions/editor.parquet")
    assert cli("rate", "export", "sheet.csv").out.startswith("Wrote 14 rows")
    return pd.read_csv("sheet.csv")


SYSTEMS = {"bold": "Good", "shy": "Poor", "unedited": "Same"}


def filled(sheet):
    return sheet.assign(fluency=3, edit_correctness=sheet["edited"].str.startswith("Good") * 2 + 1)


def test_the_sheet_is_shuffled_and_hides_the_systems(sheet):
    assert list(sheet) == ["item", "claim", "evidence", "edited", "fluency", "edit_correctness"]
    assert not any(system in sheet.to_csv() for system in SYSTEMS)
    assert list(sheet["claim"]) != sorted(sheet["claim"])
    assert sheet["claim"].str.startswith("'=").all()


def test_means_and_kappa_come_from_sheets_as_people_save_them(sheet, cli, tmp_path):
    first = filled(sheet).sort_values("edited", ignore_index=True)
    second = first.astype({"edit_correctness": float})
    second.loc[1, "edit_correctness"], second.loc[13, "edit_correctness"] = 1, None
    first.to_csv("a.csv", index=False)
    (tmp_path / "b.csv").write_text("Mine\n\n" + second[::-1].rename(columns=str.upper).to_csv(sep=";", index=False))
    (tmp_path / "reports/predictions/editor.parquet").unlink()
    report = json.loads(cli("rate", "score", "a.csv", "b.csv", "--json").out)
    right = report["edit_correctness"]
    means = {system: (scores["items"], scores["mean"]["value"]) for system, scores in right["systems"].items()}
    assert (means, right["blank"]) == ({"bold": (8, 23 / 8), "shy": (7, round(9 / 7, 4))}, 1)
    chance = (8 * 7 + 5 * 6) / 13**2
    kappa = round((12 / 13 - chance) / (1 - chance), 4)
    assert right["agreement"] == [{"raters": ["a.csv", "b.csv"], "items": 13, "kappa": kappa}]
    assert report["fluency"]["agreement"][0]["kappa"] is None
    assert "needs the ratings of a second rater" in cli("rate", "score", "a.csv").out


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda rows: rows.assign(fluency=4), 'a.csv, row 2: fluency is "4". Write 1 for broken grammar'),
        (lambda rows: rows.assign(item="x"), 'a.csv, row 2: ratings has no key to the item "x"'),
        (lambda rows: rows.assign(claim="Another."), "was another claim"),
        (lambda rows: pd.concat([rows, rows]), "has an earlier row"),
        (lambda rows: rows.drop(columns="fluency"), "a.csv has no column named fluency"),
        (lambda rows: rows.assign(fluency=None), "No sheet has a rating under fluency"),
    ],
)
def test_a_damaged_sheet_is_refused(sheet, cli, damage, message):
    damage(filled(sheet)).to_csv("a.csv", index=False)
    done = cli("rate", "score", "a.csv")
    assert (done.code, message in done.err) == (2, True)


def test_a_sheet_is_never_overwritten_and_an_unknown_system_is_refused(sheet, cli):
    assert "already exists" in cli("rate", "export", "sheet.csv").err
    assert "The systems are bold, shy, unedited" in cli("rate", "export", "new.csv", "--system", "tailor").err


def test_the_same_tool_asks_whether_a_shortened_justification_suffices(sheet, cli, tmp_path):
    (folder := tmp_path / "data/study/liar_plus_plus").mkdir(parents=True)
    claims = pd.DataFrame({"id": ["a", "b"], "claim": ["A.", "B."], "verdict": "false", "sentences": 1})
    claims.assign(shortened_justification="Short.", context_justification="Long.").to_parquet(folder / "claims.parquet")
    cli("rate", "export", "short.tsv", "--of", "shortening")
    rows = pd.read_csv("short.tsv", sep="\t")
    rows.assign(suffices=rows["shortened"].map({"Short.": "No ", "Long.": "YES"})).to_csv("a.csv", index=False)
    systems = json.loads(cli("rate", "score", "a.csv", "--json").out)["suffices"]["systems"]
    assert {name: scores["mean"]["value"] for name, scores in systems.items()} == {"paper": 0, "context": 1}
