import pandas as pd

from claimline import gates
from claimline.evidence.retrieval import Retriever
from claimline.evidence.settings import RetrievalSettings, RetrieverSettings
from claimline.evidence.training import Review, train_retriever
from claimline.inference.encoder import Encoder
from claimline.records import Document
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.rows import keys_of, subsample_of
from claimline.tasks.stage import Stage
from claimline.tasks.training import record_training

_PROBES = 20


def run(stage: Stage) -> None:
    settings = stage.settings(RetrieverSettings)
    reviews = stage.read("data/topics/reviews.parquet")
    available = reviews[reviews["split"] == "train"]
    training = subsample_of(available, settings.claims)
    validation = subsample_of(
        reviews[reviews["split"] == "validation"], settings.claims and max(2, settings.claims // 3)
    )
    for name, rows in {"training": training, "validation": validation}.items():
        stage.gate(f"the {name} reviews", rows, gates.rows_at_least(2, "at least two claims have a review article"))

    encoder, folder = (
        Encoder(pretrained(stage, "encoder"), runtime_for(stage, "train")),
        stage.folder("models/retriever"),
    )
    retriever, metrics = train_retriever(encoder, _reviews(training), _reviews(validation), settings)
    retriever.save(folder)

    probes = validation.head(_PROBES)
    documents = [[Document("review", text)] for text in probes["text"]]
    cases = Retriever.load(folder, encoder).retrieve(list(probes["claim"]), documents, RetrievalSettings())
    finds = gates.covers("bears", [True], "the reloaded retriever finds a claim's own review")
    stage.gate("the retriever's predictions", probes.assign(bears=[case.bears for case in cases]), finds)
    record_training(
        stage,
        "models/retriever",
        settings,
        base_model=stage.value("models.encoder"),
        rows=len(training),
        rows_available=len(available),
        keys=keys_of(training, validation),
        metrics=metrics,
    )


def _reviews(table: pd.DataFrame) -> list[Review]:
    return list(map(Review, table["claim"], table["topics"], table["text"]))
