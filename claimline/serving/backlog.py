from claimline.serving.check_queue import ROWS_AT_ONCE, CheckQueue
from claimline.serving.reviews.store import Store


def check_some_rows(store: Store, queue: CheckQueue) -> bool:
    """Whether any uploaded row was unchecked. What is left to do is in the store, so a restart goes on from there."""
    requests = store.unchecked(ROWS_AT_ONCE)
    if requests:
        speech = store.speech_of(store.sheet_of(next(iter(requests))))
        answers = queue.check_rows(list(requests.values()), speech.own_text if speech else None)
        for claim, (read, result) in zip(requests, answers, strict=True):
            store.record(claim, read, speech.flagged(result) if speech else result)
    return bool(requests)
