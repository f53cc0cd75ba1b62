"""What the detector reads of a case. Letter case, spacing and the order of documents leave no trace in it."""

from claimline.inference.models.classifier import Pair
from claimline.records import Case, joined, passages
from claimline.text.spelling import plain_spelling


def pair_of(case: Case) -> Pair:
    documents = sorted(
        (-round(max(sentence.similarity for sentence in passage), 2), plain_spelling(joined(passage)))
        for passage in passages(case.sentences)
    )
    return plain_pair(" ".join(dict.fromkeys(text for _, text in documents)), case.claim)


def plain_pair(evidence: str, claim: str) -> Pair:
    return plain_spelling(evidence), plain_spelling(claim)
