import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS, folder_of, in_domain
from claimline.corpora.support.settings import TopicSettings
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.tower import Tower
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.review_articles import ReviewArticle
from claimline.methods.retrieval.settings import RetrievalSettings, RetrieverSettings
from claimline.methods.retrieval.training import train_projection, train_towers
from claimline.records import Document
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.rows import keys_of, subsample_of
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training

_PROBES = 20


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(RetrieverSettings), runtime_for(stage, "train")
    reviews = stage.read("data/topics/reviews.parquet")
    available = reviews[reviews["split"] == "train"]
    training = subsample_of(available, settings.claims)
    validation = subsample_of(
        reviews[reviews["split"] == "validation"], settings.claims and max(2, settings.claims // 3)
    )
    for name, rows in {"training": training, "validation": validation}.items():
        stage.gate(f"the {name} reviews", rows, gates.rows_at_least(2, "at least two claims have a review article"))

    encoder, metrics = Encoder(pretrained(stage, "encoder"), runtime), {}
    roles = ["claim_tower", "sentence_tower"] if settings.tunes == "towers" else []
    towers = [Tower(pretrained(stage, role), runtime) for role in roles]
    for domain in (ALL_DOMAINS, *stage.settings(TopicSettings, "group_topics").domains):
        splits = [_reviews(rows[in_domain(rows, domain)]) for rows in (training, validation)]
        folder = stage.folder(f"models/retriever/{folder_of(domain)}")
        if towers:
            metrics[domain] = train_towers(towers, splits[0], splits[1], settings, folder)
        else:
            metrics[domain] = train_projection(encoder, splits[0], splits[1], settings, folder)
    stage.write_json("models/retriever/domains.json", metrics)

    probes = validation.head(_PROBES)
    documents = [[Document("review", text)] for text in probes["text"]]
    served = Retriever.load(stage.folder(f"models/retriever/{ALL_DOMAINS}"), encoder)
    cases = served.retrieve(list(probes["claim"]), documents, RetrievalSettings())
    finds = gates.covers("bears", [True], "the reloaded retriever finds a claim's own review")
    stage.gate("the retriever's predictions", probes.assign(bears=[case.bears for case in cases]), finds)
    record_training(
        stage,
        "models/retriever",
        settings,
        base_model=", ".join(stage.value(f"models.{role}") for role in roles or ["encoder"]),
        rows=len(training),
        rows_available=len(available),
        keys=keys_of(training, validation),
        metrics=metrics[ALL_DOMAINS],
    )


def _reviews(table: pd.DataFrame) -> list[ReviewArticle]:
    return list(map(ReviewArticle, table["claim"], table["topics"], table["text"]))
