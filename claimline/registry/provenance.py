"""What is stored with each version of the chain, so that its account needs no workspace."""

from typing import Any

from pydantic import BaseModel

from claimline.config.defaults import changed_from
from claimline.config.migrations import defaults_of_format_1
from claimline.corpora.incoming.ledger import Held
from claimline.evaluation.comparison.drift import Shift
from claimline.evaluation.comparison.measures import Comparison
from claimline.system.migrations import Migrations, Values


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

    @property
    def rows(self) -> set[str]:
        return {row for batch in self.batches.values() for row in batch.splits}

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
    """The digest of the validation claims, the margins and the judge. A challenger is retried only if it changes."""
    comparisons: list[Comparison] = []
    quarantined: list[Held] = []
    drift: Drift | None = None
