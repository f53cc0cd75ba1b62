from collections import defaultdict

from claimline import gates
from claimline.evidence.retrieval import Retriever
from claimline.evidence.settings import RetrievalSettings
from claimline.inference.encoder import Encoder
from claimline.records import Case, Document
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.rows import write_cases
from claimline.tasks.stage import Stage


def run(stage: Stage) -> None:
    settings = stage.settings(RetrievalSettings)
    documents = defaultdict(list)
    for path in ("data/liar/documents.parquet", "data/claims/documents.parquet"):
        for claim_id, source, text in stage.read(path)[["id", "source", "text"]].itertuples(index=False):
            documents[claim_id].append(Document(source, text))
    cases: dict[str, Case] = {}
    for split, rows in stage.read("data/topics/claims.parquet").groupby("split"):
        encoder = Encoder(pretrained(stage, "encoder"), runtime_for(stage, split))
        retriever = Retriever.load(stage.input("models/retriever"), encoder)
        found = retriever.retrieve(list(rows["claim"]), [documents[own] for own in rows["id"]], settings, split)
        cases.update(zip(rows["id"], found, strict=True))
    write_cases(stage, "data/evidence/sentences.parquet", cases, gates.between("similarity", -1.001, 1.001))
