"""For each domain and for all: the checker, and as its control the same checker on claims alone."""

from sklearn.metrics import f1_score

from claimline.corpora.support.domains import ALL_DOMAINS, folder_of
from claimline.evaluation.controls import CLAIM_ONLY, OURS
from claimline.methods.rating.checkers.briefs import Brief
from claimline.system.progress import progress_bar
from claimline.tasks.support import gates
from claimline.tasks.support.checkers import checker_folder, checker_kind, examples_of, gate_learnable
from claimline.tasks.support.rounds import with_briefs
from claimline.tasks.support.rows import keys_of, to_learn_from
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training
from claimline.tasks.support.views import views_of


def run(stage: Stage) -> None:
    kind = checker_kind(stage, "train")
    views = with_briefs(views_of(stage), stage.read("data/arguments/rounds.parquet"))
    gate_learnable(stage, views)
    losses = {}
    with progress_bar("training the checkers", 2 * len(views)) as bar:
        for system, rows in {OURS: views, CLAIM_ONLY: views.assign(brief=views["claim"].map(Brief))}.items():
            for domain, view in rows.groupby("train_domain", sort=False):
                folder, name = stage.folder(checker_folder(str(domain), system)), f"{system} {folder_of(str(domain))}"
                examples = examples_of(view, "train"), examples_of(view, "validation")
                losses[system, domain] = kind.train(*examples, folder, f"checker {name}")
                bar.update(len(view))

    served = views[views["train_domain"] == ALL_DOMAINS]
    training, validation = (to_learn_from(served, split) for split in ("train", "validation"))
    rated = kind.load(stage.folder(checker_folder(ALL_DOMAINS, OURS))).rate(list(validation["brief"]))
    stage.gate(
        "the checker's predictions",
        validation[["id"]].assign(total=[sum(each.probabilities.values()) for each in rated]),
        gates.between("total", 0.999, 1.001, "the reloaded checker gives probabilities that sum to 1"),
    )
    score = f1_score(validation["rating"], [each.rating for each in rated], average="macro")
    record_training(
        stage,
        "models/checker",
        kind.settings,
        base_model=stage.value("models.encoder" if kind.settings.kind == "pooled" else "models.checker"),
        rows=len(training),
        rows_available=len(training),
        keys=keys_of(training, validation),
        metrics={"validation_macro_f1": float(score)},
        losses=losses[OURS, ALL_DOMAINS],
    )
