"""A sheet for the raters, and a key that stays in the workspace."""

import random
import secrets
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from claimline.errors import InputError
from claimline.evaluation.blind_rating.questions import QUESTIONS
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import subsample
from claimline.system.migrations import Migrations, Values
from claimline.tables.files import require_writable, write_rows

MIGRATIONS = Migrations[Values]()
KEYS = Path("ratings")

_EDITS = ("reports/study/predictions/editor.parquet", "reports/predictions/editor.parquet")
_SHORTENED = "data/study/liar_plus_plus/claims.parquet"
_SHOWN = {"corrections": ["claim", "evidence", "edited"], "shortening": ["claim", "verdict", "shortened"]}


class Item(BaseModel):
    claim_id: str
    claim: str
    systems: list[str]
    """Several, if they wrote the same text, which is rated once."""


class Key(BaseModel):
    format: int = MIGRATIONS.current
    of: str
    items: dict[str, Item]


def export_sheet(workspace: Path, sheet: Path, of: str, claims: int, systems: list[str] | None) -> Key:
    require_writable(sheet)
    if sheet.exists():
        raise InputError(f"{sheet} already exists, and may hold ratings. Name a new file.")
    if claims < 1:
        raise InputError(f"--claims is {claims}. Give 1 or more.")
    rows = _edits(workspace) if of == "corrections" else _shortenings(workspace)
    if unknown := set(systems or ()) - set(rows["system"]):
        known = ", ".join(dict.fromkeys(rows["system"]))
        raise InputError(f"There is nothing to rate from {min(unknown)}. The systems are {known}.")
    rows = (
        rows[rows["system"].isin(systems)] if systems else rows[~rows["system"].isin(["unedited", "copied-evidence"])]
    )
    groups = list(rows[rows["id"].isin(subsample(set(rows["id"]), claims))].groupby(["id", *_SHOWN[of]]))
    if not groups:
        raise InputError("The workspace's last run corrected no claim. Run `claimline run study` for other editors'.")
    random.shuffle(groups)
    # An item's name follows from its place on the sheet, which is random, so it says nothing of its system.
    name, key, lines = secrets.token_hex(3), Key(of=of, items={}), []
    for number, ((claim_id, *shown), same_text) in enumerate(groups, 1):
        item = f"item-{name}-{number}"
        key.items[item] = Item(claim_id=claim_id, claim=shown[0], systems=sorted(set(same_text["system"])))
        lines.append({"item": item, **dict(zip(_SHOWN[of], shown, strict=True)), **dict.fromkeys(QUESTIONS[of], "")})
    write_if_changed(workspace / KEYS / f"{name}.json", key.model_dump_json(indent=1) + "\n")
    write_rows(sheet, lines)
    return key


def _edits(workspace: Path) -> pd.DataFrame:
    """The study's, which has more systems, or else the last run's."""
    path = next((workspace / name for name in _EDITS if (workspace / name).is_file()), None)
    if path is None:
        raise InputError(f"{workspace} has no corrections yet. Name a workspace with -C, or run `claimline run`.")
    return pd.read_parquet(path).query("corpus == 'liar_plus' and edited.notna()")


def _shortenings(workspace: Path) -> pd.DataFrame:
    if not (workspace / _SHORTENED).is_file():
        raise InputError(f"{workspace} has no shortened justifications yet. Run `claimline run study_shorten`.")
    rules = {"shortened_justification": "paper", "context_justification": "context"}
    table = pd.read_parquet(workspace / _SHORTENED).query("sentences > 0").rename(columns=rules)
    return table.melt(["id", "claim", "verdict"], list(rules.values()), "system", "shortened")
