"""From filled sheets to each system's mean rating, and the raters' agreement."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.metrics import cohen_kappa_score

from claimline.errors import InputError
from claimline.evaluation.blind_rating.exporting import KEYS, MIGRATIONS, Key
from claimline.evaluation.blind_rating.questions import QUESTIONS
from claimline.evaluation.bootstrap import Bootstrap, figure
from claimline.evaluation.settings import EvaluationSettings
from claimline.tables.files import read_table, text_cells
from claimline.text.files import read_json
from claimline.text.identity import claim_key
from claimline.text.yaml import validated


def score_sheets(workspace: Path, sheets: Sequence[Path]) -> dict[str, Any]:
    """By question. Each sheet is one rater's, and a blank cell is counted and left out."""
    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise InputError("A sheet is named twice, so its rater would agree with themself. Name each once.")
    keys = {
        item: key for path in sorted((workspace / KEYS).glob("*.json")) for key in [_key(path)] for item in key.items
    }
    answers = pd.DataFrame([answer for sheet in sheets for answer in _answers(sheet, keys, workspace)])
    report = {}
    for question, asked in answers.groupby("question", sort=False):
        given = asked.dropna(subset="value")
        if given.empty:
            raise InputError(f"No sheet has a rating under {question}. Fill the column in, and save the file.")
        bootstrap = Bootstrap(given["id"], EvaluationSettings())
        by_item = given.groupby(["item", "id", "system"], as_index=False)["value"].mean()
        by_rater = given.pivot_table("value", "item", "rater")
        report[str(question)] = {
            "blank": len(asked[asked["value"].isna()].drop_duplicates(["item", "rater"])),
            "systems": {
                system: {"items": len(system_rows), "mean": figure(bootstrap.mean(system_rows, system_rows["value"]))}
                for system, system_rows in by_item.groupby("system")
            },
            "agreement": [_agreement(by_rater[list(pair)].dropna()) for pair in combinations(by_rater.columns, 2)],
        }
    return report


def _agreement(both: pd.DataFrame) -> dict[str, Any]:
    """Kappa is undefined when the two have used only one answer between them."""
    defined = both.stack().nunique() > 1
    kappa = round(float(cohen_kappa_score(*both.to_numpy().T)), 4) if defined else None
    return {"raters": list(both.columns), "items": len(both), "kappa": kappa}


def _key(path: Path) -> Key:
    values = read_json(path, dict[str, Any])
    MIGRATIONS.upgrade(values, path, InputError)
    return validated(Key, values, path)


def _answers(sheet: Path, keys: dict[str, Key], workspace: Path) -> list[dict[str, Any]]:
    answers, seen = [], set()
    for row, record in read_table(sheet, ["item", "claim"]):
        cells = text_cells(record)
        name, place = cells.get("item", "").lower(), f"{sheet}, row {row}"
        if name not in keys:
            raise InputError(
                f'{place}: {workspace / KEYS} has no key to the item "{name}". '
                "Restore the cell, or name with -C the workspace that exported the sheet."
            )
        item = keys[name].items[name]
        if name in seen:
            raise InputError(f"{place}: {name} has an earlier row. Keep one, and give each rater a file of their own.")
        if claim_key(cells.get("claim", "")) != claim_key(item.claim):
            raise InputError(f"{place}: {name} was another claim. Undo any sorting of one column apart from the rest.")
        seen.add(name)
        for column, question in QUESTIONS[keys[name].of].items():
            if column not in cells:
                raise InputError(f"{sheet} has no column named {column}. Restore its header.")
            said = cells[column].lower().removesuffix(".0").removesuffix(",0")
            if said and said not in question.answers:
                raise InputError(f'{place}: {column} is "{cells[column]}". Write {question.guide}.')
            answer = {"question": column, "rater": str(sheet), "item": name, "id": item.claim_id}
            answers += [answer | {"system": system, "value": question.answers.get(said)} for system in item.systems]
    return answers
