import pytest

from claimline.checking.pacing import paced
from claimline.text.requests import MAX_EVIDENCE_CHARACTERS, single_request


def sizes(requests, seconds_a_claim):
    now, found = [0], []
    for batch in paced(iter(requests), lambda: now[0]):
        now[0] += seconds_a_claim * len(batch)
        found.append(batch)
    assert [request for batch in found for request in batch] == requests
    return list(map(len, found))


@pytest.mark.parametrize(
    ("seconds", "expected"), [(0, [16, 64, 128, 92]), (0.6, [16, 64, 100, 100, 20]), (30, [16] * 18 + [12])]
)
def test_batches_grow_to_a_minutes_work(seconds, expected):
    assert sizes([single_request(f"It carries {number} people.", []) for number in range(300)], seconds) == expected


def test_much_evidence_ends_a_batch_early():
    request = single_request("It carries 900 people.", ["word " * (MAX_EVIDENCE_CHARACTERS // 9)])
    assert sizes([request] * 5, 0) == [2, 2, 1]
