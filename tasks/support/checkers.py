"""A stage's access to checkers."""

import pandas as pd

from claimline.corpora.support.domains import folder_of
from claimline.inference.models.encoder import Encoder
from claimline.labels import RATINGS
from claimline.methods.rating.checkers.briefs import Examples
from claimline.methods.rating.checkers.kinds import CheckerKind
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.rows import to_learn_from
from claimline.tasks.support.stage import Stage


def checker_kind(
    stage: Stage, split: str, settings: CheckerSettings | None = None, role: str = "checker"
) -> CheckerKind:
    encoder = Encoder(pretrained(stage, "encoder"), runtime_for(stage, split))
    settings = settings or stage.settings(CheckerSettings, "train_checker")
    return CheckerKind(settings, encoder, lambda: pretrained(stage, role))


def checker_folder(domain: str, system: str) -> str:
    return f"models/checker/{folder_of(domain)}/{system}"


def examples_of(view: pd.DataFrame, split: str) -> Examples:
    rows = to_learn_from(view, split)
    return Examples(list(rows["brief"]), list(rows["rating"]))


def gate_learnable(stage: Stage, views: pd.DataFrame) -> None:
    variety = to_learn_from(views, "train").groupby("train_domain")["rating"].nunique()
    enough = gates.between("ratings", 2, len(RATINGS), "each domain has training claims of two ratings or more")
    stage.gate("the domains", variety.reset_index().set_axis(["id", "ratings"], axis=1), enough)
