"""Claims that people have corrected, with the passages that `check` would pick. Only the ranker's are read.

It is a stage of its own so that new claims without corrections leave its table, and so the editor, as they are.
"""

import pandas as pd
from pydantic import TypeAdapter

from claimline.corpora.incoming.lots import in_whole_lots
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.reader import Reader
from claimline.methods.editing.lessons import rankers_lessons
from claimline.methods.editing.proposals import LONGEST_CLAIM
from claimline.methods.editing.settings import CorrectionSettings
from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.methods.reading.lessons import LESSONS
from claimline.methods.reading.marker import Marker
from claimline.methods.reading.readings import Dossier, Question, plan, read
from claimline.methods.reading.settings import PassageSettings
from claimline.records import Document
from claimline.system.digests import fraction
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.questions import questions_of
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage
from claimline.text.identity import claim_key

_RANKERS_SHARE = 0.3
_COLUMNS = ["id", "corpus", "key", "teaches", "correction"]


def run(stage: Stage) -> None:
    """The two models share no claim, so the ranker sees how the editor does on new ones.

    A desk's own corrections are few and in its own style, so an editor that learns from corrections gets each lot.
    """
    settings = stage.settings(CorrectionSettings)
    claims = stage.read("data/splits/claims.parquet").query("correction != '' and split == 'train' and fit_shared")
    claims = in_whole_lots(claims, settings.retune_after)
    incoming = claims[claims["corpus"] == INCOMING_CORPUS].assign(teaches="editor")
    claims = claims[~claims["key"].isin(incoming["key"])]
    incoming = incoming[:0] if settings.for_editor == 0 else incoming
    claims["teaches"] = ["ranker" if fraction(f"rank {key}") < _RANKERS_SHARE else "editor" for key in claims["key"]]
    sizes = {"editor": settings.for_editor, "ranker": settings.for_ranker}
    groups = claims.groupby(["corpus", "teaches"])
    claims = pd.concat([incoming, *(subsample_of(rows, sizes[rows["teaches"].iloc[0]]) for _, rows in groups)])
    lessons = rankers_lessons(settings.for_ranker)
    questions = questions_of(stage, claims)
    questions += [Question(each.claim, [Document("lesson", each.evidence)]) for each in lessons]
    invented = [
        (f"lesson-{at}", LESSONS, claim_key(each.claim), "ranker", each.correction)
        for at, each in enumerate(lessons, 1)
    ]
    rows = pd.concat([claims[_COLUMNS], pd.DataFrame(invented, columns=_COLUMNS)], ignore_index=True)

    runtime, passages = runtime_for(stage, "test"), stage.settings(PassageSettings, "passages")
    reader, encoder = Reader(pretrained(stage, "reader"), runtime), Encoder(pretrained(stage, "encoder"), runtime)
    shape = TypeAdapter(WrongClaim)

    plans = [plan(question, reader, encoder, passages) for question in questions]
    firsts = [
        each.first_only if teaches == "ranker" else each._replace(pairs=[])
        for each, teaches in zip(plans, rows["teaches"], strict=True)
    ]
    dossiers = map(Marker.load(stage.input("models/marker")).marked, read(firsts, reader, "reading"), rows["key"])

    def stored(question: Question, dossier: Dossier) -> str | None:
        if not dossier.evidence.shown.lines or len(question.claim.split()) > LONGEST_CLAIM:
            return None
        return shape.dump_json(WrongClaim.of(question.claim, dossier, reader)).decode()

    stage.write(
        "data/corrected/claims.parquet",
        rows.assign(wrong=list(map(stored, questions, dossiers))).dropna(),
        gates.unique("id"),
        gates.filled("correction"),
        gates.covers("teaches", ["ranker"], "the ranker has a corrected claim whose evidence bears on it"),
    )
