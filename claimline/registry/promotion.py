"""A new version against the champion and the best earlier ones, or against its controls if it is the first."""

import gc
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN
from claimline.corpora.incoming.ledger import Held
from claimline.evaluation.comparison.floor import Lead
from claimline.evaluation.comparison.measures import Comparison, against_best, against_champion
from claimline.evaluation.comparison.screening import Screening
from claimline.evaluation.comparison.settings import PromotionSettings
from claimline.registry.champions import ROLLED_BACK, champion_of, crown, earlier_champions, note, settle
from claimline.registry.connection import Registry
from claimline.registry.frozen_set import FrozenSet
from claimline.registry.provenance import Decision, Drift, Lineage
from claimline.registry.records import DECISION, decision_on, lineage_of, store
from claimline.registry.versions import CHALLENGER, find_version
from claimline.system.digests import digest, file_digest

Examiner = Callable[[ModelVersion, Sequence[pd.DataFrame]], list[pd.DataFrame]]
"""Gives a version's answers on each validation set."""
Screener = Callable[[ModelVersion, Mapping[str, list[str]]], list[Screening]]
"""Sets the ratings of each file's rows against a version's verdicts."""

_NAMED = 3


class _NewFiles:
    """The incoming rows that a version has beyond the champion's."""

    def __init__(self, ours: Lineage, theirs: Lineage) -> None:
        self.ours, self.theirs, self.new, self._learned = ours, theirs, ours.beyond(theirs), theirs.learned
        # A new correction makes a row new, but not its rating, which is all that screening judges.
        self.unmet = {file: unmet for file, rows in self.new.items() if (unmet := self._unlearned(file, rows))}

    def is_among(self, file: str, released: Set[str]) -> bool:
        """Most of its rows, since the file may have grown since."""
        rows = self.ours.batches[file].rated(self.unmet[file])
        return 2 * sum(row in released for row in rows) > len(rows)

    def to_hold(self, file: str) -> list[str]:
        """One digest a row, since users are shown their number."""
        batch = self.ours.batches[file]
        return batch.rated([*self.unmet[file], *self._unlearned(file, batch.replaced)])

    def _unlearned(self, file: str, rows: Sequence[str]) -> list[str]:
        rated = self.ours.batches[file].rated(rows)
        return [row for row, rating in zip(rows, rated, strict=True) if self._learned.isdisjoint((row, rating))]


@dataclass(frozen=True)
class Contest:
    registry: Registry
    held_out: Path
    settings: PromotionSettings
    examine: Examiner
    judge: str
    """The name of the model that scores corrections."""
    screen: Screener
    leads: Sequence[Lead] = ()
    """The new version's, over its controls."""
    released: Set[str] = frozenset()
    """The rows that a person has let out of quarantine."""

    def decide(self, number: int, drift: Drift | None) -> Decision | None:
        """None for a version that is or was champion: only `promote` and `rollback` bring one back."""
        settle(self.registry)
        version = find_version(self.registry, number)
        # By digest, since a pruned version is registered again under a new number.
        if any(earlier.tags["digest"] == version.tags["digest"] for earlier in earlier_champions(self.registry)):
            return None
        decision = decision_on(self.registry, version)
        if decision and not decision.promoted and decision.trial == self._trial:
            return decision
        champion = champion_of(self.registry)
        decision = self._judge(version, champion).model_copy(update={"drift": drift})
        if _number(champion_of(self.registry)) != _number(champion):
            return self.decide(number, drift)
        if not decision.promoted:
            self.registry.client.set_model_version_tag(CHAIN, version.version, "reason", decision.reason)
            self.registry.client.set_registered_model_alias(CHAIN, CHALLENGER, version.version)
            note(self.registry, version, "stayed a challenger")
        store(self.registry, version.run_id, {DECISION: decision.model_dump_json(indent=1).encode()})
        if decision.promoted:
            crown(self.registry, version, f"because {decision.reason}")
        return decision

    @property
    def _trial(self) -> str:
        leads = [lead.model_dump() for lead in self.leads]
        return digest(file_digest(self.held_out), self.settings.model_dump(), self.judge, leads, sorted(self.released))

    def _judge(self, version: ModelVersion, champion: ModelVersion | None) -> Decision:
        if champion is None:
            return self._as_first(version)
        if is_invented(version) and not is_invented(champion):
            return Decision(promoted=False, reason="it learned from invented data", trial=self._trial)
        if is_invented(champion) and not is_invented(version):
            return self._as_first(version, "invented data")
        ours, theirs = (lineage_of(self.registry, each) for each in (version, champion))
        files = _NewFiles(ours, theirs)
        # A champion of 0.1.0, which recorded no terms, has no reader and is too weak to judge a file by.
        screenings = self.screen(champion, files.unmet) if files.unmet and theirs.terms is not None else []
        suspects = [each for each in screenings if not files.is_among(each.file, self.released)]
        if blamed := [each for each in suspects if each.is_bad]:
            decision = Decision(promoted=False, reason="; ".join(map(str, blamed)), trial=self._trial)
        elif self._may_rival(champion, version):
            # Reviews and small files are not screened, and may as well be the cause.
            all_are_screened = set(files.new) == {each.file for each in screenings if each.agreement}
            low = [each for each in suspects if each.is_low and all_are_screened]
            decision, blamed = self._against(champion, version, files, low)
        else:
            decision = self._as_first(version, "corpora that terms.commercial rules out")
        held = [
            Held(file=each.file, version=int(version.version), reason=str(each), rows=files.to_hold(each.file))
            for each in blamed
        ]
        return decision.model_copy(update={"screenings": screenings, "quarantined": held})

    def _as_first(self, version: ModelVersion, barred: str = "") -> Decision:
        """`barred` is what the champion learned from, if there is one that may not be its rival."""
        why = f"the champion learned from {barred}" if barred else "there was none"
        if is_invented(version):
            return Decision(promoted=True, reason=why, trial=self._trial)
        beaten = [str(lead) for lead in self.leads if not lead.holds]
        if beaten or not self.leads:
            shortfall = "; ".join(beaten) or "no real corpus has any"
            reason = f"it does not beat its own controls on the test claims ({shortfall})"
            reason += f", and the champion stays although it learned from {barred}" * bool(barred)
            return Decision(promoted=False, reason=reason, trial=self._trial, leads=list(self.leads))
        # Now, so that the first retraining finds the answers stored and the readings cached.
        self.examine(version, [pd.read_parquet(self.held_out)])
        reason = f"{why}, and it beat its {len(self.leads)} controls"
        return Decision(promoted=True, reason=reason, trial=self._trial, leads=list(self.leads))

    def _against(
        self, champion: ModelVersion, version: ModelVersion, files: _NewFiles, low: list[Screening]
    ) -> tuple[Decision, list[Screening]]:
        """With the `low` files, if it falls short and nothing else can be to blame."""
        comparisons = self._compare(version, champion)
        failed = [each for each in comparisons if not each.holds]

        def decided(reason: str) -> Decision:
            return Decision(promoted=not failed, reason=reason, trial=self._trial, comparisons=comparisons)

        if not failed:
            telling = sum(each.can_fail for each in comparisons)
            reason = f"it held against version {champion.version} in {telling} comparisons"
            if telling < len(comparisons):
                reason += f" ({len(comparisons) - telling} more had too few claims to tell)"
            return decided(reason), []
        named = "; ".join(map(str, failed[:_NAMED]))
        reason = f"it fell short in {len(failed)} of {len(comparisons)} comparisons ({named})"
        if changes := files.ours.changes_from(files.theirs):
            listed = [*changes[:_NAMED], *[f"{len(changes) - _NAMED} more"] * (len(changes) > _NAMED)]
            return decided(f"{reason}, after a change in {', '.join(listed)}"), []
        if low:
            reason += f", and {'; '.join(map(str, low))}"
        elif files.new:
            reason += f", though no new file is shown to be the cause ({', '.join(files.new)})"
        return decided(reason), low

    def _may_rival(self, former: ModelVersion, version: ModelVersion) -> bool:
        if is_invented(former) or is_invented(version):
            return is_invented(former) == is_invented(version)
        return lineage_of(self.registry, former).keeps(lineage_of(self.registry, version).trained_under)

    def _compare(self, version: ModelVersion, champion: ModelVersion) -> list[Comparison]:
        earlier = [former for former in earlier_champions(self.registry) if self._may_rival(former, version)]
        first = find_version(self.registry, self.settings.frozen_from) if self.settings.frozen_from else earlier[0]
        frozen, held_out = FrozenSet(self.registry, first, earlier, self.judge), pd.read_parquet(self.held_out)
        current = {}
        for rival in (champion, version):
            unanswered = frozen.unanswered_by(rival)
            current[rival.version], *answered = self.examine(
                rival, [held_out, unanswered] if len(unanswered) else [held_out]
            )
            for answers in answered:
                frozen.add(rival, answers)
            gc.collect()
        rivals = [champion, *(former for former in earlier if ROLLED_BACK not in former.tags)]
        return [
            *against_champion(
                current[version.version], current[champion.version], int(champion.version), self.settings
            ),
            *against_best(
                frozen.answers_of(version),
                {int(rival.version): frozen.answers_of(rival) for rival in rivals},
                self.settings,
            ),
        ]


def is_invented(version: ModelVersion) -> bool:
    return version.tags["profile"] == "sample"


def _number(version: ModelVersion | None) -> str | None:
    return version and version.version
