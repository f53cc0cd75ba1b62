"""What a model was made from, and on what terms."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from claimline.corpora import incoming
from claimline.corpora.support.catalogue import CORPORA
from claimline.corpora.support.claims import INCOMING_CORPUS

FILE = "terms.json"
"""In the bundle, for the whole chain."""

_UNKNOWN = "see its maker's licence"
_APACHE = "Apache-2.0"
# As their model cards state them.
_LICENCES = {
    "cross-encoder/nli-MiniLM2-L6-H768": _APACHE,
    "cross-encoder/nli-deberta-v3-xsmall": _APACHE,
    "FacebookAI/roberta-base": "MIT",
    "google-bert/bert-base-uncased": _APACHE,
    "google-t5/t5-base": _APACHE,
    "google-t5/t5-small": _APACHE,
    "HuggingFaceTB/SmolLM2-135M-Instruct": _APACHE,
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "MIT; its maker's data includes ANLI, CC BY-NC 4.0",
    "sentence-transformers/all-MiniLM-L6-v2": _APACHE,
}


class Ingredient(BaseModel, frozen=True):
    kind: Literal["corpus", "lessons", "model"]
    name: str
    terms: str


SAMPLE = Ingredient(kind="corpus", name="Claimline's invented, model-written sample", terms="MIT")
LESSONS = Ingredient(
    kind="lessons",
    name="Claimline's invented, model-written lessons (corrections, detection, rivals, triples) and bulletins",
    terms="MIT",
)


def corpus_terms(name: str) -> Ingredient:
    corpus = incoming.CORPUS if name == INCOMING_CORPUS else CORPORA[name]
    return Ingredient(kind="corpus", name=f"{corpus.title} ({corpus.credit})", terms=corpus.terms)


def model_terms(name: str) -> Ingredient:
    return Ingredient(kind="model", name=name, terms=_LICENCES.get(name.partition("@")[0], _UNKNOWN))


def in_order(ingredients: Iterable[Ingredient]) -> list[Ingredient]:
    return sorted(set(ingredients), key=lambda each: (each.kind, each.name.casefold()))
