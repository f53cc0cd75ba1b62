"""The server's checks: each is admitted, gets its evidence, and then takes its turn with the model."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Condition, Semaphore, Timer
from typing import TypeVar

from claimline.checking.batch import add_found_evidence, finished
from claimline.checking.earlier import earlier_than, with_earlier
from claimline.checking.loaded_model import LoadedModel
from claimline.checking.results import Earlier, Result
from claimline.checking.scanning.own_text import OtherDocuments, Sieve
from claimline.errors import ClaimlineError
from claimline.search.earlier.archive import Archive
from claimline.search.finder import Embedder, Finder, Vectors
from claimline.serving import metrics
from claimline.serving.admission import Admission
from claimline.serving.scheduler import Caller, Lane, Scheduler
from claimline.system.memory import release_freed_memory
from claimline.text.requests import Request, single_request

Output = TypeVar("Output")
Answer = tuple[Request, Result]
"""The request holds the documents that were read, found ones included."""

ROWS_AT_ONCE = 4
"""Few, because a version from before there were pauses does them in one step."""
SHORT_CHARACTERS = 50_000
"""A check with more evidence is a long request, as a scan is."""
MOST_SHORT, MOST_LONG = 32, 8

_SHEETS, _LOOKUP = Caller(Lane.SHEETS), Caller(Lane.LOOKUP)
_LOOKUP_TEXTS = 200
_SEARCHES_AT_ONCE = 2
_LOOK_SECONDS = 0.1
_LONGEST_TRIAL_SECONDS = 600

_log = logging.getLogger(__name__)

# Weights load on first use, and only a claim that is not true reaches the editor.
_TRIAL = ("The ferry carries 900 passengers a day.", "The ferry carries 200 passengers a day.")


@dataclass(frozen=True)
class _ScheduledEncoder:
    scheduler: Scheduler
    model: LoadedModel

    def embed(self, texts: Sequence[str]) -> Vectors:
        caller = _LOOKUP if len(texts) <= _LOOKUP_TEXTS else Caller(Lane.LONG)
        return self.scheduler.call(caller, self.model.embed, texts)


@dataclass(frozen=True)
class _InUse:
    """A search ranks what it finds with the model's encoder, so each model has its own."""

    model: LoadedModel
    finder: Finder | None
    archive: Archive | None


class _Gate:
    """Every use of the model passes it, so that none is left to start a replaced model's process again."""

    def __init__(self) -> None:
        self._changed, self._inside, self._shut = Condition(), Counter[Lane](), set[Lane]()

    @contextmanager
    def passed(self, caller: Caller) -> Iterator[None]:
        with self._changed:
            while caller.lane in self._shut:
                self._changed.wait(_LOOK_SECONDS)
                caller.stop_if_left()
            self._inside[caller.lane] += 1
        try:
            yield
        finally:
            with self._changed:
                self._inside[caller.lane] -= 1
                self._changed.notify_all()

    @contextmanager
    def shut(self) -> Iterator[None]:
        """Once all have come out. The slow lanes first, so that short checks go on while a long one finishes."""
        try:
            with self._changed:
                for lanes in ({Lane.LONG, Lane.SHEETS}, set(Lane)):
                    self._shut = lanes
                    self._changed.wait_for(lambda: not any(self._inside[lane] for lane in self._shut))
            yield
        finally:
            with self._changed:
                self._shut = set()
                self._changed.notify_all()


class CheckQueue:
    """Any thread may call it. A search runs on its caller's thread, so a slow site holds up no other check."""

    def __init__(
        self,
        model: LoadedModel,
        finder_for: Callable[[Embedder], Finder] | None,
        archive_for: Callable[[Embedder], Archive] | None = None,
    ) -> None:
        self._finder_for, self._archive_for = finder_for, archive_for
        self._scheduler, self._searching = Scheduler(), Semaphore(_SEARCHES_AT_ONCE)
        self._short = Admission(Lane.SHORT, MOST_SHORT, "checks")
        self._long = Admission(Lane.LONG, MOST_LONG, "scans or checks of long documents")
        self._gate = _Gate()
        model.check(*_TRIAL)
        self._use(model)

    @property
    def model(self) -> str:
        return self._in_use.model.name

    @property
    def finds_evidence(self) -> bool:
        return self._in_use.finder is not None

    def check(self, request: Request, sieve: Sieve | None = None) -> Future[Answer]:
        """Raises BusyError if too many wait. Cancelling the future stops the check. `sieve` sifts what is found."""
        admission = self._short if _characters([request]) <= SHORT_CHARACTERS else self._long
        return admission.submit(lambda caller: self._check([request], sieve, caller)[0])

    def submit_long(self, work: Callable[[Caller], Output]) -> Future[Output]:
        """The same, for work that calls the methods below with the caller that it is given."""
        return self._long.submit(work)

    def check_rows(
        self, requests: Sequence[Request], sieve: Sieve | None = None, caller: Caller = _SHEETS
    ) -> list[Answer]:
        """A row that fails gets its error, and the others go on. An outage raises."""
        try:
            return self._check(requests, sieve, caller)
        except CancelledError:
            raise
        except Exception as error:  # noqa: BLE001
            if len(requests) > 1:
                return [answer for request in requests for answer in self.check_rows([request], sieve, caller)]
            if isinstance(error, ClaimlineError):
                # If any claim fails, the fault is not this row's. That raises, and the row waits.
                self._answers([single_request(*_TRIAL)], None, caller)
                return self._check([replace(requests[0], error=str(error))], None, caller)
            _log.exception("A claim could not be checked.")
            failed = replace(requests[0], error="The check failed. The server's log has the cause.")
            return self._check([failed], None, caller)

    def spot(self, sentences: Sequence[str], caller: Caller = _SHEETS) -> list[bool]:
        with self._gate.passed(caller):
            return self._scheduler.call(caller, self._in_use.model.spot, sentences)

    def earlier(self, claim: str) -> list[Earlier]:
        with self._gate.passed(Caller(Lane.LONG)):
            return earlier_than(claim, archive) if (archive := self._in_use.archive) else []

    def take_up(self, model: LoadedModel) -> None:
        """Checks wait meanwhile, since two models do not fit in memory. If it fails, the present one comes back."""
        with self._gate.shut():
            present = self._in_use.model
            # In the last lane, and so after any call whose caller has left, which the model may still be at.
            self._scheduler.call(_SHEETS, lambda _: present.unload(), ())
            try:
                _try_out(model)
                self._use(model)
            except Exception:
                model.unload()
                self._bring_back(present)
                raise

    def close(self) -> None:
        for part in (self._scheduler, self._short, self._long):
            part.close()

    def _bring_back(self, model: LoadedModel) -> None:
        """With a new search, since the other model may have begun to index with its own encoder."""
        try:
            _try_out(model)
            self._use(model)
        except Exception as error:  # noqa: BLE001 - the next check starts it again
            _log.warning("Warning: %s did not come back. %s", model.name, error)

    def _use(self, model: LoadedModel) -> None:
        encoder = _ScheduledEncoder(self._scheduler, model)
        finder = self._finder_for(encoder) if self._finder_for else None
        archive = self._archive_for(encoder) if self._archive_for else None
        self._in_use = _InUse(model, finder, archive)
        metrics.MODEL.info({"name": model.name})
        release_freed_memory()

    def _check(self, requests: Sequence[Request], sieve: Sieve | None, caller: Caller) -> list[Answer]:
        answers = self._answers(requests, sieve, caller)
        for _, result in answers:
            metrics.VERDICTS.labels(result["verdict"] or "error").inc()
        return answers

    def _answers(self, requests: Sequence[Request], sieve: Sieve | None, caller: Caller) -> list[Answer]:
        with self._gate.passed(caller):
            in_use = self._in_use
            finder = OtherDocuments(in_use.finder, sieve) if in_use.finder and sieve else in_use.finder
            if finder:
                requests = [self._with_found(request, finder, caller) for request in requests]
            if (characters := _characters(requests)) > SHORT_CHARACTERS:
                caller = replace(caller, lane=max(caller.lane, Lane.LONG))
            checked = self._scheduler.call(caller, in_use.model.results, requests, characters)
            results = [finished(result, request, finder) for request, result in zip(requests, checked, strict=True)]
            if in_use.archive:
                results = [with_earlier(result, in_use.archive) for result in results]
        return list(zip(requests, results, strict=True))

    def _with_found(self, request: Request, finder: Finder, caller: Caller) -> Request:
        """Searches wait here and not in the finder, where a caller that has left could not be stopped."""
        with self._searching:
            caller.stop_if_left()
            return add_found_evidence([request], finder)[0]


def _try_out(model: LoadedModel) -> None:
    """A model that hangs would hold up every check for good."""
    limit = Timer(_LONGEST_TRIAL_SECONDS, model.unload)
    limit.daemon = True
    limit.start()
    try:
        model.check(*_TRIAL)
    finally:
        limit.cancel()


def _characters(requests: Sequence[Request]) -> int:
    return sum(len(document.text) for request in requests for document in request.documents)
