"""The served retriever's sentences for every claim, and each domain's retriever's for the cross-domain table."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS, domains_in, folder_of, in_view
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.files import model_digest
from claimline.inference.runtime import Runtime
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.sentence_cache import SentenceCache
from claimline.methods.retrieval.settings import RetrievalSettings
from claimline.records import Document
from claimline.system.digests import folder_digest
from claimline.system.fingerprints import fingerprint
from claimline.system.progress import progress_bar
from claimline.tasks.support import gates
from claimline.tasks.support.corpora import DOCUMENT_TABLES, DOCUMENTS_AT_ONCE
from claimline.tasks.support.leak_gates import no_fact_checker
from claimline.tasks.support.models import by_runtime, pretrained
from claimline.tasks.support.part_cache import PartCache
from claimline.tasks.support.rows import gathered
from claimline.tasks.support.sentences import DOMAIN_SENTENCES, SENTENCES, sentence_table, writing_sentences
from claimline.tasks.support.stage import Stage

_CLAIM = ["id", "corpus", "claim", "split", "domains", "topics_from", "for_checker"]


def run(stage: Stage) -> None:
    claims = stage.read("data/topics/claims.parquet", _CLAIM).set_index("id")
    cosine = gates.between("similarity", -1.001, 1.001)
    with (
        writing_sentences(stage, "data/evidence/by_domain.parquet", DOMAIN_SENTENCES, cosine) as write_by_domain,
        writing_sentences(stage, "data/evidence/sentences.parquet", SENTENCES, cosine) as write_served,
    ):
        for found in gathered(_retrieved(stage, claims)):
            guarded = found[claims["corpus"].loc[found["id"]].to_numpy() != "liar_plus"]
            stage.gate_part("the checker's evidence", guarded.drop_duplicates(["source", "text"]), *no_fact_checker())
            served = found["train_domain"] == ALL_DOMAINS
            write_served(found[served])
            write_by_domain(found[~served])


def _retrieved(stage: Stage, claims: pd.DataFrame) -> Iterator[pd.DataFrame]:
    settings, domains = stage.settings(RetrievalSettings), domains_in(claims[claims["for_checker"]])
    folders = {domain: stage.input(f"models/retriever/{folder_of(domain)}") for domain in (ALL_DOMAINS, *domains)}
    encoder = cache(lambda runtime: Encoder(pretrained(stage, "encoder"), runtime))

    @cache
    def retriever(domain: str, runtime: Runtime) -> Retriever:
        return Retriever.load(folders[domain], encoder(runtime))

    def sentences(runtime: Runtime, rows: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
        documents, sentence_cache, found = _documents(table), SentenceCache(), []
        for domain in folders:
            view = rows if domain == ALL_DOMAINS else rows[rows["for_checker"] & in_view(rows, domain)]
            ids = view.index.tolist()
            of_claims = [documents[claim_id] for claim_id in ids]
            cases = retriever(domain, runtime).retrieve(view["claim"].tolist(), of_claims, settings, sentence_cache)
            found.append(sentence_table(dict(zip(ids, cases, strict=True))).assign(train_domain=domain))
        return pd.concat([by_domain for by_domain in found if len(by_domain)] or found, ignore_index=True)

    models = [*map(folder_digest, folders.values()), model_digest(pretrained(stage, "encoder"))]
    kept = PartCache(fingerprint(__name__), stage.value("retrieve"), domains, models)
    with progress_bar(f"retrieving ({len(claims):,})", len(claims)) as bar:
        for table in (some for path in DOCUMENT_TABLES for some in stage.read_parts(path, DOCUMENTS_AT_ONCE)):
            part = claims.loc[
                [claim_id for claim_id in dict.fromkeys(table["id"].tolist()) if claim_id in claims.index]
            ]
            for runtime, rows in by_runtime(stage, part):
                yield kept.table(
                    partial(sentences, runtime, rows, table), runtime.arithmetic, rows.reset_index(), table
                )
            bar.update(len(part))


def _documents(table: pd.DataFrame) -> dict[str, list[Document]]:
    documents = defaultdict(list)
    for claim_id, source, text in zip(*(table[name].tolist() for name in ("id", "source", "text")), strict=True):
        documents[claim_id].append(Document(source, text))
    return documents
