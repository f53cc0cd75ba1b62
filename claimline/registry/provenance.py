"""What is stored with each version of the chain, so that its account needs no workspace."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from claimline.config.defaults import changed_from, flattened
from claimline.config.migrations import defaults_of_format_1
from claimline.corpora.incoming.ledger import Held
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.corpora.support.settings import TermsSettings
from claimline.evaluation.comparison.drift import Shift
from claimline.evaluation.comparison.floor import Lead
from claimline.evaluation.comparison.measures import Comparison
from claimline.evaluation.comparison.screening import Screening
from claimline.registry.terms import Ingredient
from claimline.system.migrations import Migrations, Values

_OF_THE_TRIAL = ("hold_out", "promotion")


def _note_changed_parameters(lineage: Values) -> None:
    parameters = lineage["parameters"]
    lineage["changed_parameters"] = changed_from(defaults_of_format_1(parameters["profile"]), parameters)


# A version never changes, so these are upgraded each time that they are read, and not where they are stored.
LINEAGE_MIGRATIONS = Migrations[Values](_note_changed_parameters)
DECISION_MIGRATIONS = Migrations[Values]()


class Source(BaseModel):
    path: str
    md5: str
    files: dict[str, str]
    """DVC's md5 of each."""


class Batch(BaseModel):
    splits: dict[str, str]
    """The split of each row that was taken, by the row's digest."""
    set_aside: dict[str, int]
    """The other rows, counted by their fate."""
    replaced: list[str] = []
    """The digest of each row that a later one replaced. It would be taken if that one were quarantined."""
    uncorrected: dict[str, str] = {}
    """For the digest of a row with a correction, the one that it would have without."""

    def rated(self, rows: Iterable[str]) -> list[str]:
        """Quarantine knows rows by these digests, so that no change to a correction frees one."""
        return [self.uncorrected.get(row, row) for row in rows]


class Code(BaseModel):
    version: str
    commit: str | None
    """If Claimline ran from a checkout, or was installed from git."""
    stages: dict[str, str]
    """The fingerprint of each one's code."""


class Lineage(BaseModel):
    format: int = LINEAGE_MIGRATIONS.current
    sources: dict[str, Source]
    batches: dict[str, Batch]
    parameters: dict[str, Any]
    changed_parameters: dict[str, Any]
    """Those that differed from the profile's defaults of the time."""
    code: Code
    base_models: dict[str, str]
    gates: dict[str, dict[str, Any]]
    prefect_run: str | None
    terms: list[Ingredient] | None = None
    """None for a version of a release that did not record them."""

    @property
    def rows(self) -> set[str]:
        return {row for batch in self.batches.values() for row in batch.splits}

    @property
    def learned(self) -> set[str]:
        """Its rows, with and without their corrections. None of these may be held while it is the champion."""
        return self.rows.union(*(batch.rated(batch.splits) for batch in self.batches.values()))

    @property
    def trained_under(self) -> TermsSettings:
        return TermsSettings(**self.parameters.get("terms", {}))

    def keeps(self, terms: TermsSettings) -> bool:
        return terms.admit(self.trained_under)

    def frees(self, quarantined: Iterable[Held]) -> set[str]:
        """As champion: the rows that it learned, and the replaced ones that were held along with them."""
        learned = self.learned
        replaced = {row for batch in self.batches.values() for row in batch.rated(batch.replaced)}
        return learned.union(*(replaced.intersection(held.rows) for held in quarantined if learned & set(held.rows)))

    def changes_from(self, other: "Lineage") -> list[str]:
        """All but incoming rows that differs, and may shape a model."""

        def shaping(lineage: Lineage) -> dict[str, Any]:
            parameters = {name: values for name, values in lineage.parameters.items() if name not in _OF_THE_TRIAL}
            models = {f"the weights of models.{role}": name for role, name in lineage.base_models.items()}
            corpora = {
                f"the files of {name}": each.md5 for name, each in lineage.sources.items() if name != INCOMING_CORPUS
            }
            return {"the code": lineage.code.stages} | flattened(parameters) | models | corpora

        ours, theirs = shaping(self), shaping(other)
        return [name for name in ours | theirs if ours.get(name) != theirs.get(name)]

    def beyond(self, other: "Lineage") -> dict[str, list[str]]:
        """The incoming rows that `other` lacks, by file. A file that adds only test rows shapes no model."""
        known = other.rows
        new = {name: [row for row in batch.splits if row not in known] for name, batch in self.batches.items()}
        return {
            name: rows for name, rows in new.items() if any(self.batches[name].splits[row] != "test" for row in rows)
        }


class Drift(BaseModel):
    format: int = DECISION_MIGRATIONS.current
    champion: int | None
    files: list[str]
    claims: int
    digest: str
    shifts: list[Shift]


class Decision(BaseModel):
    format: int = DECISION_MIGRATIONS.current
    promoted: bool
    reason: str
    trial: str
    """The digest of all that it was judged by. A challenger is retried only if that changes."""
    comparisons: list[Comparison] = []
    leads: list[Lead] = []
    """Over its controls, for a version that had no rival."""
    screenings: list[Screening] = []
    quarantined: list[Held] = []
    drift: Drift | None = None
