"""The one thread that runs models."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from claimline.checking.batch import check_batch
from claimline.checking.earlier import earlier_than, with_earlier
from claimline.checking.loaded_model import LoadedModel
from claimline.checking.results import Earlier, Result
from claimline.checking.scanning.own_text import OtherDocuments, OwnText
from claimline.errors import ClaimlineError
from claimline.search.earlier.archive import Archive
from claimline.search.finder import Finder
from claimline.system.memory import release_freed_memory
from claimline.text.requests import Request, single_request

Answer = tuple[Request, Result]
"""The request holds the documents that were read, found ones included."""

ROWS_AT_ONCE = 4
"""Few, because a single claim waits behind them."""

_log = logging.getLogger(__name__)

# Weights load on first use, and only a claim that is not true reaches the editor.
_TRIAL = ("The ferry carries 900 passengers a day.", "The ferry carries 200 passengers a day.")


class CheckQueue:
    """Work is done in turn, since tokenizers are not thread-safe and one check uses every core."""

    def __init__(
        self,
        model: LoadedModel,
        finder_for: Callable[[LoadedModel], Finder] | None,
        archive_for: Callable[[LoadedModel], Archive] | None = None,
    ) -> None:
        """A search ranks what it finds with the model's encoder, so each model gets its own."""
        self._thread = ThreadPoolExecutor(1, "models")
        self._finder_for, self._archive_for = finder_for, archive_for
        self.take_up(model)

    @property
    def model(self) -> str:
        return self._model.name

    @property
    def finds_evidence(self) -> bool:
        return self._finder is not None

    def check(self, request: Request) -> Future[Answer]:
        return self._thread.submit(lambda: self._check([request])[0])

    def check_rows(self, requests: Sequence[Request], own: OwnText | None = None) -> list[Answer]:
        """A row that fails gets its error, and the others go on. An outage raises. `own` is never evidence."""
        return self._thread.submit(self._check_rows, requests, own).result()

    def spot(self, sentences: Sequence[str]) -> list[bool]:
        return self._thread.submit(lambda: self._model.spot(sentences)).result()

    def earlier(self, claim: str) -> list[Earlier]:
        return self._thread.submit(lambda: earlier_than(claim, self._archive) if self._archive else []).result()

    def take_up(self, model: LoadedModel) -> None:
        """A model that cannot check a claim raises, and the present one stays."""
        self._thread.submit(self._take_up, model).result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _take_up(self, model: LoadedModel) -> None:
        model.check(*_TRIAL)
        finder = self._finder_for(model) if self._finder_for else None
        archive = self._archive_for(model) if self._archive_for else None
        self._model, self._finder, self._archive = model, finder, archive
        release_freed_memory()

    def _check(self, requests: Sequence[Request], own: OwnText | None = None) -> list[Answer]:
        finder = OtherDocuments(self._finder, own) if self._finder and own else self._finder
        answers = check_batch(self._model, requests, finder)
        if self._archive is None:
            return answers
        return [(request, with_earlier(result, self._archive)) for request, result in answers]

    def _check_rows(self, requests: Sequence[Request], own: OwnText | None) -> list[Answer]:
        try:
            return self._check(requests, own)
        except Exception as error:  # noqa: BLE001
            if len(requests) > 1:
                return [answer for request in requests for answer in self._check_rows([request], own)]
            if isinstance(error, ClaimlineError):
                # If any claim fails, the fault is not this row's. That raises, and the row waits.
                self._check([single_request(*_TRIAL)])
                return self._check([replace(requests[0], error=str(error))])
            _log.exception("A claim could not be checked.")
            return self._check([replace(requests[0], error="The check failed. The server's log has the cause.")])
