import pytest

from claimline.methods.editing.correcting import changes_the_subject


@pytest.mark.parametrize(
    ("claim", "correction", "expected"),
    [
        ("Averly beat Corrin United.", "Haswick beat Lorne Rovers 3-1.", True),
        ("Averly beat Corrin United.", "Corrin United beat Averly.", False),
        ("Ann Roe is a retired village dentist.", "Ann Roe is an Irish marine biologist.", False),
        ("The mill shut in May because the new owner moved its looms abroad.", "The mill shut in June.", False),
        ("Fares fell.", "Fares fell, but only on two rural routes during the winter holidays.", False),
    ],
)
def test_another_sentence_is_no_correction(claim, correction, expected):
    assert changes_the_subject(correction, claim) is expected
