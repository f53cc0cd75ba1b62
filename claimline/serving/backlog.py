from claimline.reviews.store import Store
from claimline.serving.checker import Checker

# Few, because a single claim waits behind them.
_ROWS_AT_ONCE = 4


class Backlog:
    """Checks the rows of uploaded sheets. What is left to do is in the store, so a restart goes on from there."""

    def __init__(self, store: Store, checker: Checker) -> None:
        self._store, self._checker = store, checker
        self._sheet: int | None = None

    def work(self) -> bool:
        """Whether there were rows to check."""
        sheet, requests = self._store.unchecked(_ROWS_AT_ONCE)
        if not requests:
            return False
        if sheet != self._sheet:
            self._sheet = sheet
            self._checker.refresh_finder()
        for claim, answer in zip(requests, self._checker.check_rows(list(requests.values())), strict=True):
            self._store.record(claim, *answer)
        return True
