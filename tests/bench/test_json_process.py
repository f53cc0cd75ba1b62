import sys
from contextlib import closing

import pytest

from benchmarks.contest import Unavailable
from benchmarks.json_process import JsonProcess

PROGRAM = """
import os
from benchmarks.answering import answer_lines
answer_lines({"id": os.getpid, "print": lambda: print("noise", flush=True), "number": int, "die": os._exit})
"""


@pytest.fixture
def process(tmp_path):
    with closing(JsonProcess([sys.executable, "-c", PROGRAM], tmp_path / "log", {})) as started:
        yield started


def test_neither_printing_nor_an_error_disturbs_later_answers(process):
    first = process.call("id")
    assert process.call("print") is None
    with pytest.raises(Unavailable, match="ValueError"):
        process.call("number", "many")
    assert process.call("id") == first


def test_a_peer_that_kills_the_process_does_not_take_the_next_peer_with_it(process):
    with pytest.raises(Unavailable, match="status 9"):
        process.call("die", 9)
    assert process.call("number", "7") == 7
