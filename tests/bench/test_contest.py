from contextlib import contextmanager

import pytest

from benchmarks.contest import Case, Timed, Unavailable, contest, share_equal
from benchmarks.summary import summary

ITEMS = list(range(200))


def engine(speed, wrong=0, log=None, reader_share=None):
    """`speed` is items a second, or that for each batch size."""
    log = [] if log is None else log

    def run(items, size):
        log.append((len(items), size))
        seconds = len(items) / (speed.get(size, 1) if isinstance(speed, dict) else speed)
        return Timed([item < wrong for item in items], seconds, reader_share and reader_share * seconds)

    @contextmanager
    def held():
        log.append("load")
        yield run
        log.append("free")

    return held


def missing():
    raise Unavailable("not installed")


def result_of(ours, **peers):
    case = Case("model", "pairs", ITEMS, ITEMS[-2:], ours, peers, share_equal, (1, 4, 8), trial_items=8, goal=2)
    return contest(case, {})


def test_the_fastest_peer_counts_only_if_it_keeps_99_percent():
    result = result_of(engine(10), exact=engine(1), close=engine(4, wrong=2), careless=engine(20, wrong=3))
    assert (result["fastest_peer"], result["ratio"]) == ("close", 2.5)
    assert result["peers"]["careless"]["agreement"] == 0.985


def test_a_peer_reads_the_whole_set_once_at_its_best_batch_size_and_is_freed_before_the_next():
    log = []
    result = result_of(engine(10, log=log), exact=engine({1: 2, 4: 5, 8: 3}, log=log))
    assert log == ["load", (2, 2), (200, 200), "free", "load", (2, 2), (8, 1), (8, 4), (8, 8), (200, 4), "free"]
    assert result["peer"] == 5


def test_no_other_peer_stands_in_for_a_missing_reference():
    with pytest.raises(Unavailable):
        result_of(engine(10), exact=missing, careless=engine(1, wrong=50))


@pytest.mark.parametrize(
    ("ours", "other", "outcome"),
    [
        (engine(4), engine(2), "is met."),
        (engine(3.9), engine(2), "is NOT met."),
        (engine(9, wrong=3), engine(2), "is NOT met, since Claimline keeps under 99% of the answers."),
        (engine(9), missing, "is NOT shown, since a peer is missing."),
    ],
)
def test_the_goal_needs_speed_agreement_and_every_peer(ours, other, outcome):
    assert summary(result_of(ours, exact=engine(1), other=other)).endswith(outcome)


def test_the_readers_share_of_the_time_is_reported():
    assert "80% of the time in the reader" in summary(result_of(engine(4, reader_share=0.8), exact=engine(1)))
