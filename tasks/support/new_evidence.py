"""Claims with evidence that no earlier stage has paired them with, taken along the path that `check` takes."""

from collections.abc import Sequence

import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import shorten
from claimline.methods.detection.swapping import partners
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.settings import RetrievalSettings
from claimline.records import Case, Document
from claimline.tasks.support.models import nli_folder, pretrained, runtime_for
from claimline.tasks.support.stage import Stage


def cases_of(stage: Stage, split: str, claims: Sequence[str], texts: Sequence[Sequence[str]]) -> list[Case]:
    """Evidence that the retriever turns away is left out, since nothing can undo that."""
    runtime = runtime_for(stage, split)
    encoder = Encoder(pretrained(stage, "encoder"), runtime)
    retriever = Retriever.load(stage.input(f"models/retriever/{ALL_DOMAINS}"), encoder)
    documents = [[Document("document", text) for text in of_claim] for of_claim in texts]
    cases = retriever.retrieve(claims, documents, stage.settings(RetrievalSettings, "retrieve"))
    cases = [case if case.bears else Case(case.claim, [], False) for case in cases]
    return shorten(cases, Nli(nli_folder(stage), runtime), stage.settings(ShorteningSettings, "shorten"))


def swapped(claims: pd.DataFrame, column: str, *, same_topic: bool) -> pd.DataFrame:
    """Each claim with `column` taken from another. Their first subjects are the same if `same_topic` is set."""
    rows = claims[claims["subjects"].map(len) > 0] if same_topic else claims
    chosen = partners(list(rows["key"]), [subjects[0] if same_topic else "" for subjects in rows["subjects"]])
    return rows.iloc[list(chosen)].assign(**{column: rows[column].iloc[list(chosen.values())].to_numpy()})


def with_others_justification(stage: Stage, claims: pd.DataFrame, *, same_topic: bool) -> pd.DataFrame:
    """LIAR-PLUS claims of one split, each with a new `case`."""
    justified = claims.merge(stage.read("data/liar/documents.parquet")[["id", "text"]], on="id")
    rows = swapped(justified, "text", same_topic=same_topic)
    return rows.assign(
        case=cases_of(stage, claims["split"].iloc[0], list(rows["claim"]), [[text] for text in rows["text"]])
    )
