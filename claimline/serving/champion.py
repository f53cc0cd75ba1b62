"""Follow the alias `champion`."""

import logging
from time import monotonic

from claimline.checking.loaded_model import LoadedModel
from claimline.checking.manifest import CHAIN
from claimline.errors import ClaimlineError
from claimline.registry.connection import Registry
from claimline.registry.versions import CHAMPION, aliases_of, find_version, manifest_of
from claimline.serving.check_queue import CheckQueue
from claimline.system.pauses import give_way

_log = logging.getLogger(__name__)

_FETCH_AGAIN_SECONDS = 60
# Each trial holds up every check. The first may have failed only because the run that promoted it had the memory.
_TRY_AGAIN_SECONDS, _BACKING_OFF = 600, 6


class Champion:
    def __init__(self, registry: Registry, device: str = "auto") -> None:
        self._registry, self._device = registry, device
        self._version: str | None = None
        self._wanted: str | None = None
        self._failed_trials, self._retry_at = 0, 0.0

    def load(self) -> LoadedModel:
        self._version = self._registered()
        return self._loaded(self._version or CHAMPION)

    def follow(self, queue: CheckQueue) -> bool:
        """Whether there was a new one to take up."""
        version = self._registered()
        if version != self._wanted:
            self._wanted, self._failed_trials, self._retry_at = version, 0, 0.0
        if version is None or version == self._version or monotonic() < self._retry_at:
            return False
        model = None
        try:
            model = self._loaded(version)
            _log.info("Changing to %s. Checks wait while it loads.", model.name)
            queue.take_up(model)
        except Exception as error:
            seconds = _TRY_AGAIN_SECONDS * _BACKING_OFF**self._failed_trials if model else _FETCH_AGAIN_SECONDS
            self._failed_trials += bool(model)
            self._retry_at = monotonic() + seconds
            raise ClaimlineError(
                f"The new champion {CHAIN}/{version} fails, so {queue.model} stays "
                f"until the next try, in {seconds // 60:,} min. {error}"
            ) from error
        self._version = version
        _log.info("Now checking with %s.", queue.model)
        return True

    def _loaded(self, model: str) -> LoadedModel:
        """Its files are fetched, and its process starts with its first call.

        In this process, beside a thread that parses an upload, each of its steps would wait for the GIL.
        """
        with self._registry.explained():
            version = find_version(self._registry, model)
            manifest = manifest_of(self._registry, version)
        loaded = LoadedModel(manifest, str(version.version), self._device, pause=give_way)
        loaded.warn_if_invented()
        return loaded

    def _registered(self) -> str | None:
        with self._registry.explained():
            return aliases_of(self._registry, CHAIN).get(CHAMPION)
