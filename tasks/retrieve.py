"""The served retriever's sentences for every claim, and each domain's retriever's for the cross-domain table."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import pandas as pd

from claimline import gates
from claimline.domains import ALL_DOMAINS, domains_in, folder_of, in_view
from claimline.evidence.retrieval import Retriever
from claimline.evidence.settings import RetrievalSettings
from claimline.inference.encoder import Encoder
from claimline.inference.runtime import Runtime
from claimline.progress import progress_bar
from claimline.records import Document
from claimline.tasks.corpora import DOCUMENT_TABLES
from claimline.tasks.leak_gates import no_fact_checker
from claimline.tasks.models import by_runtime, pretrained
from claimline.tasks.rows import sentence_table, write_sentences
from claimline.tasks.stage import Stage

_CLAIMS_AT_ONCE = 250


def run(stage: Stage) -> None:
    settings, claims = stage.settings(RetrievalSettings), stage.read("data/topics/claims.parquet")
    domains = domains_in(claims[claims["for_checker"]])
    encoder = cache(lambda runtime: Encoder(pretrained(stage, "encoder"), runtime))

    @cache
    def retriever(domain: str, runtime: Runtime) -> Retriever:
        return Retriever.load(stage.input(f"models/retriever/{folder_of(domain)}"), encoder(runtime))

    tables = []
    with progress_bar(f"retrieving ({len(claims):,})", len(claims)) as bar:
        for documents in _documents(stage):
            part = claims[claims["id"].isin(documents)]
            for domain in (ALL_DOMAINS, *domains):
                wanted = part if domain == ALL_DOMAINS else part[part["for_checker"] & in_view(part, domain)]
                for runtime, rows in by_runtime(stage, wanted):
                    own = [documents[claim_id] for claim_id in rows["id"]]
                    cases = retriever(domain, runtime).retrieve(list(rows["claim"]), own, settings)
                    tables.append(sentence_table(dict(zip(rows["id"], cases, strict=True))).assign(train_domain=domain))
            bar.update(len(part))

    found = pd.concat([table for table in tables if len(table)], ignore_index=True)
    guarded = found[found["id"].isin(claims.loc[claims["corpus"] != "liar_plus", "id"])]
    stage.gate("the checker's evidence", guarded.drop_duplicates(["source", "text"]), *no_fact_checker())
    served = found["train_domain"] == ALL_DOMAINS
    for name, rows in {"sentences": found[served].drop(columns="train_domain"), "by_domain": found[~served]}.items():
        write_sentences(stage, f"data/evidence/{name}.parquet", rows, gates.between("similarity", -1.001, 1.001))


def _documents(stage: Stage) -> Iterator[dict[str, list[Document]]]:
    """By claim, some claims at a time, since whole articles do not fit in memory."""
    for path in DOCUMENT_TABLES:
        documents: dict[str, list[Document]] = defaultdict(list)
        for part in stage.read_parts(path):
            for claim_id, source, text in part[["id", "source", "text"]].itertuples(index=False):
                if claim_id not in documents and len(documents) == _CLAIMS_AT_ONCE:
                    yield documents
                    documents = defaultdict(list)
                documents[claim_id].append(Document(source, text))
        yield documents
