"""The verdict on plain evidence, on the same in another form, and on evidence that is another claim's."""

from collections.abc import Iterable

import pandas as pd

from claimline.corpora.fever_symmetric import read_fever_symmetric
from claimline.labels import ALL_VERDICTS, UNVERIFIED
from claimline.methods.detection.probes import Probe, behaviour_probes
from claimline.methods.reading.readings import Question
from claimline.methods.reading.settings import ScoringSettings
from claimline.records import Document
from claimline.tasks.support import gates
from claimline.tasks.support.new_evidence import swapped
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.verifier import verifier_of
from claimline.text.sentences import split_sentences

_UNRELATED_PASSAGES = 20


def run(stage: Stage) -> None:
    size, verifier, tables = stage.settings(ScoringSettings, "give_verdicts").claims, verifier_of(stage), {}

    def verdicts(claims: Iterable[str], documents: Iterable[Iterable[str]]) -> list[str]:
        given = ([Document("document", text) for text in texts] for texts in documents)
        return [each.verdict for each in verifier.verify(list(map(Question, claims, given)), "probing")]

    symmetric = [
        Probe(f"fever-{number}", pair.claim, pair.evidence, "true" if pair.label == "SUPPORTS" else "not true")
        for number, pair in enumerate(read_fever_symmetric(stage.source("fever_symmetric")), 1)
    ]
    for name, probes in {"behaviour": behaviour_probes(), "fever_symmetric": symmetric}.items():
        rows = subsample_of(pd.DataFrame(probes, columns=list(Probe._fields)), None if name == "behaviour" else size)
        tables[name] = rows.assign(verdict=verdicts(rows["claim"], ([text] for text in rows["evidence"])))

    test = stage.read("data/topics/claims.parquet").query("corpus == 'liar_plus' and split == 'test'")
    justified = test.merge(stage.read("data/liar/documents.parquet")[["id", "text"]], on="id")
    rows = tables["behaviour"].assign(id=lambda each: each["id"] + "-" + each["expected"])
    rows = subsample_of(rows, size and size // 3)
    documents = list(map(split_sentences, rows["evidence"]))
    tables["restyled"] = rows.assign(
        expected=verdicts(rows["claim"], documents),
        verdict=verdicts(rows["claim"].str.upper(), (map(_restyled, sentences[::-1]) for sentences in documents)),
    )
    unrelated = list(subsample_of(justified, _UNRELATED_PASSAGES)["text"])
    padded = verdicts(rows["claim"], ([*unrelated, text] for text in rows["evidence"]))
    tables["padded"] = rows.assign(expected=rows["verdict"], verdict=padded)

    for name, same_topic in {"other_claim": False, "other_claim_same_topic": True}.items():
        rows = subsample_of(swapped(justified, "text", same_topic=same_topic), size and size // 3)
        found = verdicts(rows["claim"], ([text] for text in rows["text"]))
        tables[name] = rows.assign(evidence=rows["text"], expected=UNVERIFIED, verdict=found)

    table = pd.concat([rows.assign(probe=name) for name, rows in tables.items() if len(rows)], ignore_index=True)
    stage.write(
        "data/probes/verdicts.parquet",
        table[["id", "probe", "claim", "evidence", "expected", "verdict"]],
        gates.unique("id", "probe", "expected"),
        gates.among("verdict", ALL_VERDICTS),
    )


def _restyled(text: str) -> str:
    return " \n".join(text.upper().split())
