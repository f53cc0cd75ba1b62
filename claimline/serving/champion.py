"""Follow the alias `champion`."""

import logging
import time

from claimline.checking.loaded_model import LoadedModel
from claimline.checking.manifest import CHAIN
from claimline.errors import ClaimlineError
from claimline.registry.connection import Registry
from claimline.registry.versions import CHAMPION, aliases_of, find_version, manifest_of
from claimline.serving.check_queue import CheckQueue
from claimline.system.pauses import give_way

_log = logging.getLogger(__name__)

_RETRY_SECONDS = 60


class Champion:
    def __init__(self, registry: Registry, device: str = "auto") -> None:
        self._registry, self._device = registry, device
        self._version: str | None = None
        self._retry_at: dict[str, float] = {}

    def load(self) -> LoadedModel:
        self._version = self._registered()
        return self._loaded(self._version or CHAMPION)

    def follow(self, queue: CheckQueue) -> bool:
        """Whether there was a new one to take up."""
        version = self._registered()
        if version is None or version == self._version or time.monotonic() < self._retry_at.get(version, 0):
            return False
        try:
            queue.take_up(self._loaded(version))
        except Exception as error:
            self._retry_at = {version: time.monotonic() + _RETRY_SECONDS}
            raise ClaimlineError(
                f"The new champion {CHAIN}/{version} fails, so {queue.model} stays. {error}"
            ) from error
        self._version = version
        _log.info("Now checking with %s.", queue.model)
        return True

    def _loaded(self, model: str) -> LoadedModel:
        """In a process of its own: beside a thread that parses an upload, each of its steps would wait for the GIL."""
        with self._registry.explained():
            version = find_version(self._registry, model)
            manifest = manifest_of(self._registry, version)
        loaded = LoadedModel(manifest, str(version.version), self._device, pause=give_way)
        loaded.warn_if_invented()
        return loaded

    def _registered(self) -> str | None:
        with self._registry.explained():
            return aliases_of(self._registry, CHAIN).get(CHAMPION)
