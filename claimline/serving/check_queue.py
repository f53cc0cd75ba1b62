"""The one thread that runs models."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from claimline.checking.batch import add_found_evidence
from claimline.checking.loaded_model import LoadedModel
from claimline.checking.results import Result
from claimline.errors import ClaimlineError
from claimline.search.finder import Finder
from claimline.system.memory import release_freed_memory
from claimline.text.requests import Request, single_request

Answer = tuple[Request, Result]
"""The request holds the documents that were read, found ones included."""

_log = logging.getLogger(__name__)

# Weights load on first use, and only a claim that is not true reaches the editor.
_TRIAL = ("The ferry carries 900 passengers a day.", "The ferry carries 200 passengers a day.")


class CheckQueue:
    """Work is done in turn, since tokenizers are not thread-safe and one check uses every core."""

    def __init__(self, model: LoadedModel, finder_for: Callable[[LoadedModel], Finder] | None) -> None:
        """A search ranks what it finds with the model's encoder, so each model gets its own."""
        self._thread = ThreadPoolExecutor(1, "models")
        self._finder_for = finder_for
        self.take_up(model)

    @property
    def model(self) -> str:
        return self._model.name

    @property
    def finds_evidence(self) -> bool:
        return self._finder is not None

    def check(self, request: Request) -> Future[Answer]:
        return self._thread.submit(lambda: self._check([request])[0])

    def check_rows(self, requests: Sequence[Request]) -> list[Answer]:
        """A row that fails gets its error, and the others go on. An outage raises."""
        return self._thread.submit(self._check_rows, requests).result()

    def take_up(self, model: LoadedModel) -> None:
        """A model that cannot check a claim raises, and the present one stays."""
        self._thread.submit(self._take_up, model).result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _take_up(self, model: LoadedModel) -> None:
        model.check(*_TRIAL)
        self._finder = self._finder_for(model) if self._finder_for else None
        self._model = model
        release_freed_memory()

    def _check(self, requests: Sequence[Request]) -> list[Answer]:
        if self._finder is not None:
            requests = add_found_evidence(requests, self._finder)
        return list(zip(requests, self._model.results(requests), strict=True))

    def _check_rows(self, requests: Sequence[Request]) -> list[Answer]:
        try:
            return self._check(requests)
        except Exception as error:  # noqa: BLE001
            if len(requests) > 1:
                return [answer for request in requests for answer in self._check_rows([request])]
            if isinstance(error, ClaimlineError):
                # If any claim fails, the fault is not this row's. That raises, and the row waits.
                self._check([single_request(*_TRIAL)])
                return self._check([replace(requests[0], error=str(error))])
            _log.exception("A claim could not be checked.")
            return self._check([replace(requests[0], error="The check failed. The server's log has the cause.")])
