"""The marker, and the readings that the judge learns from. A later run reads only what is new."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from claimline.corpora.support.claims import INCOMING_CORPUS, Dropped
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.reader import Reader
from claimline.labels import ALLOWED_BY
from claimline.methods.editing.lessons import rankers_lessons
from claimline.methods.reading.lessons import examples
from claimline.methods.reading.marker import Marked, train_marker
from claimline.methods.reading.measures import SUPPORT, measures_of, state_of
from claimline.methods.reading.readings import Dossier, Question, plan, read
from claimline.methods.reading.settings import PassageSettings, ReadingSettings
from claimline.records import Document
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.questions import for_the_judge, questions_of
from claimline.tasks.support.stage import Stage
from claimline.text.identity import claim_key

_COLUMNS = ["id", "corpus", "key", "source_rating", "stands_for"]


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(ReadingSettings), runtime_for(stage, "test")
    claims, taught = (
        for_the_judge(stage.read("data/splits/claims.parquet"), settings.claims),
        examples(settings.lessons),
    )
    questions = questions_of(stage, claims)
    questions += [Question(each.claim, [Document("lesson", text) for text in each.documents]) for each in taught]
    lessons = [
        (f"lesson-{at}", each.kind, claim_key(each.claim), each.label, each.stands_for)
        for at, each in enumerate(taught, 1)
    ]
    rows = pd.concat([claims[_COLUMNS], pd.DataFrame(lessons, columns=_COLUMNS)], ignore_index=True)

    reader, encoder = Reader(pretrained(stage, "reader"), runtime), Encoder(pretrained(stage, "encoder"), runtime)
    passages = stage.settings(PassageSettings, "passages")

    def dossiers_of(asked: Sequence[Question], label: str) -> list[Dossier]:
        return read([plan(each, reader, encoder, passages) for each in asked], reader, label)

    dossiers = dossiers_of(questions, "reading")
    marked = [
        Marked(dossier, shown, key)
        for dossier, shown, key in zip(dossiers, _shown(claims), claims["key"], strict=False)
        if shown and dossier.readings
    ]
    wordings = [(text, each) for each in rankers_lessons(settings.lessons) for text in (each.claim, each.correction)]
    invented = dossiers_of(
        [Question(text, [Document("lesson", each.evidence)]) for text, each in wordings], "reading corrections"
    )
    marked += [
        Marked(dossier, each.correction, claim_key(each.claim))
        for dossier, (_, each) in zip(invented, wordings, strict=True)
        if dossier.readings
    ]
    stage.gate(
        "the marker's claims",
        pd.DataFrame({"id": [each.key for each in marked]}),
        gates.rows_at_least(1, "a marked claim has evidence that bears on it"),
    )
    (marker := train_marker(marked)).save(stage.folder("models/marker"))

    dossiers = list(map(marker.marked, dossiers, rows["key"]))
    was_read = pd.Series([bool(each.readings) for each in dossiers])
    dossiers = [each for each in dossiers if each.readings]
    measures = list(map(measures_of, dossiers))
    table = rows[was_read].assign(
        claim=[each.claim for each in dossiers],
        evidence=[each.evidence.text for each in dossiers],
        sentences=[list(map(asdict, each.case.sentences)) for each in dossiers],
        support=[each[SUPPORT] for each in measures],
        measures=measures,
        state=[state_of(each).astype("float32") for each in dossiers],
    )
    stage.write(
        "data/readings/claims.parquet",
        table,
        gates.unique("id"),
        gates.filled("evidence"),
        gates.among("source_rating", ALLOWED_BY),
        gates.between("support", 0, 1),
    )
    unread = [Dropped(claim_id, "claim", "no evidence bears on it") for claim_id in rows.loc[~was_read, "id"]]
    stage.write_dropped("data/readings", unread)


def _shown(claims: pd.DataFrame) -> pd.Series:
    """Each claim with only what its evidence shows, in the corpora that say so of their wrong claims. Else empty.

    Incoming claims are left out, so that a new week's file does not make the editor and the ranker learn anew.
    """
    given = claims["correction"].where(claims["correction"] != "", claims["shown"])
    marks_words = (given != "").groupby(claims["corpus"]).transform("any") & (claims["corpus"] != INCOMING_CORPUS)
    return given.where(claims["source_rating"] != "supported", claims["claim"]).where(marks_words, "")
