"""The validation claims that never change, and each version's answers to them.

The answers are stored with the version, so that it counts even after its weights are pruned. None is ever replaced.
"""

import io
from collections.abc import Sequence

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from claimline.evaluation.comparison.measures import MEASURES, rows_of
from claimline.evaluation.comparison.validation_set import CORRECTION, REFERENCE, VERDICT
from claimline.evaluation.sari import correction_score
from claimline.labels import UNVERIFIED
from claimline.registry.connection import Registry
from claimline.registry.records import HELD_OUT, lineage_of, required, store, stored


class FrozenSet:
    def __init__(self, registry: Registry, first: ModelVersion, champions: Sequence[ModelVersion], judge: str) -> None:
        """The claims of `first`. A kind of claim that came later is taken from the first champion to have it."""
        self._registry, self._file, self._judge = registry, f"frozen-{first.version}.parquet", judge
        tables, wanted = [], set(map(rows_of, MEASURES))
        for version in (first, *(later for later in champions if int(later.version) > int(first.version))):
            if wanted:
                claims = pd.read_parquet(io.BytesIO(required(registry, version, HELD_OUT)))
                tables.append(claims[claims["kind"].isin(wanted)])
                wanted -= set(claims["kind"])
        self._claims = pd.concat(tables, ignore_index=True)

    def unanswered_by(self, version: ModelVersion) -> pd.DataFrame:
        lacking = MEASURES.keys() - set(self.answers_of(version)["kind"])
        return self._claims[self._claims["kind"].isin(set(map(rows_of, lacking)))]

    def answers_of(self, version: ModelVersion) -> pd.DataFrame:
        """Corrections that another judge scored cannot be compared."""
        answers = self._stored(version)
        answers = answers[(answers["kind"] != CORRECTION) | (answers["judge"] == self._judge)]
        return self._as_scored_today(answers) if len(answers) else answers

    def add(self, version: ModelVersion, answers: pd.DataFrame) -> None:
        new = answers[~answers["kind"].isin(self.answers_of(version)["kind"])].assign(judge=self._judge)
        table = pd.concat(list(filter(len, [self._stored(version), new])), ignore_index=True)
        store(self._registry, version.run_id, {self._file: table.to_parquet()})

    def _as_scored_today(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Earlier releases gave a missing correction 0, and kept no likeliest verdict for an unverified claim."""
        missing = answers[(answers["kind"] == REFERENCE) & (answers["predicted"] == "")]
        texts = self._claims[self._claims["kind"] == REFERENCE].set_index("id")
        scores = {at: correction_score(texts["claim"][row["id"]], "", row["gold"]) for at, row in missing.iterrows()}
        answers = answers.assign(score=[scores.get(at, score) for at, score in answers["score"].items()])
        return answers[(answers["kind"] != VERDICT) | (answers["predicted"] != UNVERIFIED)]

    def _stored(self, version: ModelVersion) -> pd.DataFrame:
        if (content := stored(self._registry, version, self._file)) is None:
            return pd.DataFrame(columns=["kind", "judge"])
        if "judge" not in (answers := pd.read_parquet(io.BytesIO(content))):
            # Format 1 did not name it, and the version's own is the best guess.
            answers["judge"] = lineage_of(self._registry, version).parameters["models"]["edit_judge"]
        return answers
