from claimline.serving.check_queue import ROWS_AT_ONCE, CheckQueue
from claimline.serving.reviews.store import Store


def check_some_rows(store: Store, queue: CheckQueue) -> bool:
    """Whether any uploaded row was unchecked. What is left to do is in the store, so a restart goes on from there."""
    requests = store.unchecked(ROWS_AT_ONCE)
    if requests:
        for claim, answer in zip(requests, queue.check_rows(list(requests.values())), strict=True):
            store.record(claim, *answer)
    return bool(requests)
