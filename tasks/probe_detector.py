"""The detector on plain evidence, and on evidence that is another claim's."""

from collections.abc import Iterable

import pandas as pd

from claimline.corpora.fever_symmetric import read_fever_symmetric
from claimline.labels import UNVERIFIED, VERDICTS
from claimline.methods.detection.detector import Detector
from claimline.methods.detection.kinds import load_detector
from claimline.methods.detection.probes import Probe, behaviour_probes
from claimline.records import Case
from claimline.tasks.support import gates
from claimline.tasks.support.models import runtime_for
from claimline.tasks.support.new_evidence import cases_of, with_others_justification
from claimline.tasks.support.stage import Stage
from claimline.text.sentences import split_sentences


def run(stage: Stage) -> None:
    symmetric = [
        Probe(f"fever-{number}", pair.claim, pair.evidence, "true" if pair.label == "SUPPORTS" else "not true")
        for number, pair in enumerate(read_fever_symmetric(stage.source("fever_symmetric")), 1)
    ]
    detector, tables = load_detector(stage.input("models/detector"), runtime_for(stage, "test")), {}

    def verdicts(claims: Iterable[str], documents: Iterable[list[str]]) -> list[str]:
        return _verdicts(detector, cases_of(stage, "test", list(claims), list(documents)))

    for name, probes in {"behaviour": behaviour_probes(), "fever_symmetric": symmetric}.items():
        rows = pd.DataFrame(probes, columns=list(Probe._fields))
        tables[name] = rows.assign(verdict=verdicts(rows["claim"], ([text] for text in rows["evidence"])))

    rows = tables["behaviour"]
    documents = list(map(split_sentences, rows["evidence"]))
    tables["restyled"] = rows.assign(
        id=rows["id"] + "-" + rows["expected"],
        expected=verdicts(rows["claim"], documents),
        verdict=verdicts(rows["claim"].str.upper(), (list(map(_restyled, sentences[::-1])) for sentences in documents)),
    )

    test = stage.read("data/topics/claims.parquet").query("corpus == 'liar_plus' and split == 'test'")
    for name, same_topic in {"other_claim": False, "other_claim_same_topic": True}.items():
        rows = with_others_justification(stage, test, same_topic=same_topic)
        tables[name] = rows.assign(
            evidence=rows["text"], expected=UNVERIFIED, verdict=_verdicts(detector, list(rows["case"]))
        )

    table = pd.concat([rows.assign(probe=name) for name, rows in tables.items() if len(rows)], ignore_index=True)
    stage.write(
        "data/probes/verdicts.parquet",
        table[["id", "probe", "claim", "evidence", "expected", "verdict"]],
        gates.unique("id", "probe", "expected"),
        gates.among("verdict", [*VERDICTS, UNVERIFIED]),
    )


def _verdicts(detector: Detector, cases: list[Case]) -> list[str]:
    found = iter(detector.detect([case for case in cases if case.bears]))
    return [next(found).verdict if case.bears else UNVERIFIED for case in cases]


def _restyled(text: str) -> str:
    return " \n\t".join(text.upper().split())
