"""A new version against the champion, and against the best earlier champions on the frozen set."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN
from claimline.corpora.incoming.ledger import Held
from claimline.evaluation.comparison.measures import Comparison, against_best, against_champion
from claimline.evaluation.comparison.settings import PromotionSettings
from claimline.registry.champions import ROLLED_BACK, champion_of, crown, earlier_champions, note, settle
from claimline.registry.connection import Registry
from claimline.registry.frozen_set import FrozenSet
from claimline.registry.provenance import Decision, Drift
from claimline.registry.records import DECISION, decision_on, lineage_of, store
from claimline.registry.versions import CHALLENGER, find_version
from claimline.system.digests import digest, file_digest

Examiner = Callable[[ModelVersion, Sequence[pd.DataFrame]], list[pd.DataFrame]]
"""Gives a version's answers on each validation set."""

_FAILURES_NAMED = 3


@dataclass(frozen=True)
class Contest:
    registry: Registry
    held_out: Path
    settings: PromotionSettings
    examine: Examiner
    judge: str
    """The name of the model that scores corrections."""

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
        return digest(file_digest(self.held_out), self.settings.model_dump(), self.judge)

    def _judge(self, version: ModelVersion, champion: ModelVersion | None) -> Decision:
        if champion is None:
            return Decision(promoted=True, reason="there was none", trial=self._trial)
        if _invented(champion) != _invented(version):
            reason = f"{'the champion' if _invented(champion) else 'it'} learned from invented data"
            return Decision(promoted=_invented(champion), reason=reason, trial=self._trial)
        comparisons = self._compare(version, champion)
        if not (failed := [each for each in comparisons if not each.holds]):
            telling = sum(each.can_fail for each in comparisons)
            reason = f"it held against version {champion.version} in {telling} comparisons"
            if telling < len(comparisons):
                reason += f" ({len(comparisons) - telling} more had too few claims to tell)"
            return Decision(promoted=True, reason=reason, trial=self._trial, comparisons=comparisons)
        named = "; ".join(map(str, failed[:_FAILURES_NAMED]))
        reason = f"it fell short in {len(failed)} of {len(comparisons)} comparisons ({named})"
        new = lineage_of(self.registry, version).beyond(lineage_of(self.registry, champion))
        held = [Held(file=file, version=int(version.version), reason=reason, rows=rows) for file, rows in new.items()]
        return Decision(promoted=False, reason=reason, trial=self._trial, comparisons=comparisons, quarantined=held)

    def _compare(self, version: ModelVersion, champion: ModelVersion) -> list[Comparison]:
        earlier = [former for former in earlier_champions(self.registry) if _invented(former) == _invented(version)]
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


def _invented(version: ModelVersion) -> bool:
    return version.tags["profile"] == "sample"


def _number(version: ModelVersion | None) -> str | None:
    return version and version.version
