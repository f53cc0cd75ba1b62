"""LIAR-PLUS's test split, in the forms that the product gives to its models."""

import os
import random
from pathlib import Path

from claimline.corpora.liar_plus import read_liar
from claimline.errors import InputError
from claimline.inference.llm.interface import Prompt
from claimline.methods.rating.prompts import generation
from claimline.methods.rating.settings import ArgumentSettings
from claimline.text.sentences import split_sentences

Justified = dict[str, list[str]]
"""The sentences that justify each claim's rating."""


def read_claims() -> Justified:
    folder = Path(os.environ.get("CLAIMLINE_DATA", "")) / "liar_plus"
    if not os.environ.get("CLAIMLINE_DATA") or not folder.is_dir():
        raise InputError(
            "The benchmark reads LIAR-PLUS, and CLAIMLINE_DATA does not name a folder that holds liar_plus/.\n"
            "Set it to the folder of the real corpora."
        )
    claims = [each for each in read_liar(folder, {}).claims if each.split == "test" and each.documents]
    random.Random(0).shuffle(claims)
    return {each.claim: found for each in claims if (found := split_sentences(each.documents[0].text))}


def pairs(claims: Justified, count: int) -> list[tuple[str, str]]:
    """One for each claim, so that no two share a text."""
    draw = random.Random(0)
    return [(draw.choice(sentences), claim) for claim, sentences in claims.items()][:count]


def queries_and_sentences(claims: Justified, count: int) -> tuple[list[str], list[str]]:
    queries = list(claims)[:count]
    sentences = dict.fromkeys(sentence for claim in queries for sentence in claims[claim][:2])
    return queries, [sentence for sentence in sentences if sentence not in claims]


def prompts(claims: Justified, count: int) -> list[Prompt]:
    settings = ArgumentSettings()
    return [
        generation(claim, " ".join(sentences)[: settings.evidence_characters], settings.form)
        for claim, sentences in list(claims.items())[:count]
    ]
