import pytest

from claimline.checking.batch import RememberedFinder
from claimline.checking.journal import journal_for
from claimline.errors import ClaimlineError, InputError
from claimline.records import Document


class CountingFinder:
    def __init__(self):
        self.asked = []

    def find(self, claims):
        self.asked += claims
        return [[Document(f"search {len(self.asked)}", claim)] for claim in claims]


def test_a_stopped_search_is_not_repeated_unless_its_settings_change(tmp_path):
    finder = CountingFinder()
    with pytest.raises(KeyboardInterrupt), journal_for(tmp_path / "out.csv") as journal:
        RememberedFinder(finder, journal, "news").find(["A", "A"])
        raise KeyboardInterrupt
    with journal_for(tmp_path / "out.csv") as journal:
        found = RememberedFinder(finder, journal, "news").find(["B", "A"])
        RememberedFinder(finder, journal, "other news").find(["A"])
    assert found == [[Document("search 2", "B")], [Document("search 1", "A")]]
    assert finder.asked == ["A", "B", "A"]
    assert not list(tmp_path.iterdir())


def test_two_checks_cannot_share_an_output(tmp_path):
    with journal_for(tmp_path / "out.csv") as first:
        with pytest.raises(InputError, match="Another check is writing"), journal_for(tmp_path / "out.csv"):
            pass
        assert first.map(lambda items: [item * 2 for item in items], [1, 2], str) == [2, 4]


def test_a_damaged_journal_is_named(tmp_path):
    (tmp_path / ".out.csv.resume").write_text("Not a database. " * 99)
    with pytest.raises(ClaimlineError, match=r"\.out\.csv\.resume.*delete it"), journal_for(tmp_path / "out.csv"):
        pass
