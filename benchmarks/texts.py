"""Real test claims, in the forms that the product gives to its models."""

import datetime
import os
import random
from collections.abc import Iterable
from pathlib import Path

from claimline.corpora.averitec import read_averitec
from claimline.corpora.liar_plus import read_liar
from claimline.corpora.support.claims import SourceClaim
from claimline.errors import InputError
from claimline.inference.llm.interface import Prompt
from claimline.methods.rating.prompts import generation
from claimline.methods.rating.settings import ArgumentSettings
from claimline.methods.reading.readings import Question
from claimline.text.sentences import split_sentences

_DOCUMENTS = 10


def questions() -> list[Question]:
    """AVeriTeC's, whose claims come with several documents each."""
    (corpus,) = read_averitec(_folder("averitec"), {}, _DOCUMENTS)
    return [
        Question(each.claim, each.documents, datetime.date.fromisoformat(each.date) if each.date else None)
        for each in _shuffled_tests(corpus.claims)
    ]


def prompts(count: int) -> list[Prompt]:
    """For arguments about LIAR-PLUS's claims."""
    claims, settings = _shuffled_tests(read_liar(_folder("liar_plus"), {}).claims), ArgumentSettings()
    justified = {each.claim: found for each in claims if (found := split_sentences(each.documents[0].text))}
    return [
        generation(claim, " ".join(sentences)[: settings.evidence_characters], settings.form)
        for claim, sentences in list(justified.items())[:count]
    ]


def _folder(corpus: str) -> Path:
    data = os.environ.get("CLAIMLINE_DATA")
    if not data or not Path(data, corpus).is_dir():
        raise InputError(
            f"The benchmark reads real claims, and CLAIMLINE_DATA does not name a folder that holds {corpus}/.\n"
            "Set it to the folder of the real corpora."
        )
    return Path(data, corpus)


def _shuffled_tests(claims: Iterable[SourceClaim]) -> list[SourceClaim]:
    kept = [each for each in claims if each.split == "test" and each.documents]
    random.Random(0).shuffle(kept)
    return kept
