import pandas as pd

from claimline import gates
from claimline.arguments.checker import ALL_DOMAINS, Checker, features
from claimline.arguments.domains import in_domain
from claimline.arguments.settings import CheckerSettings
from claimline.arguments.training import Example, train_head
from claimline.inference.encoder import Encoder
from claimline.ratings import RATINGS
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.rows import keys_of, to_learn_from
from claimline.tasks.stage import Stage
from claimline.tasks.statements import read_statements
from claimline.tasks.training import record_training


def run(stage: Stage) -> None:
    settings = stage.settings(CheckerSettings)
    encoder = Encoder(pretrained(stage, "encoder"), runtime_for(stage, "train"))
    claims = read_statements(stage, settings.reads)
    training, validation = (_embedded(encoder, to_learn_from(claims, split)) for split in ("train", "validation"))
    domains = [ALL_DOMAINS, *sorted(set(training["domains"].explode()))]
    variety = pd.DataFrame([(own, training["rating"][in_domain(training, own)].nunique()) for own in domains])
    enough = gates.between("ratings", 2, len(RATINGS), "each domain has training claims of two ratings or more")
    stage.gate("the domains", variety.set_axis(["id", "ratings"], axis=1), enough)

    trained = {
        domain: train_head(_examples(training, domain), _examples(validation, domain), settings.inverse_penalties)
        for domain in domains
    }
    folder = stage.folder("models/checker")
    Checker(settings.reads, {domain: head for domain, (head, _) in trained.items()}).save(folder)

    rated = Checker.load(folder).heads[ALL_DOMAINS].rate(list(validation["features"]))
    stage.gate(
        "the checker's predictions",
        validation[["id"]].assign(total=[sum(each.probabilities.values()) for each in rated]),
        gates.between("total", 0.999, 1.001, "the reloaded checker gives probabilities that sum to 1"),
    )
    record_training(
        stage,
        "models/checker",
        settings,
        base_model=stage.value("models.encoder"),
        rows=len(training),
        rows_available=len(training),
        keys=keys_of(training, validation),
        metrics={"validation_macro_f1": trained[ALL_DOMAINS][1]},
    )


def _embedded(encoder: Encoder, claims: pd.DataFrame) -> pd.DataFrame:
    rows = features(encoder, list(claims["claim"]), list(claims["statements"]))
    return claims.assign(features=pd.Series(dict(zip(claims.index, rows, strict=True)), dtype=object))


def _examples(claims: pd.DataFrame, domain: str) -> list[Example]:
    own = claims[in_domain(claims, domain)]
    return list(zip(own["features"], own["rating"], strict=True))
