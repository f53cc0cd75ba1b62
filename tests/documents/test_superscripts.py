import pytest

from claimline.documents.reader import read_upload
from claimline.documents.superscripts import raised, settled


@pytest.mark.parametrize(
    ("written", "read"),
    [
        *(("5³", "5^3"), ("7⁰", "7^0"), ("1.05¹⁰", "1.05^10"), ("(2 + 3)²", "(2 + 3)^2"), ("2048²", "2048^2")),
        *(("$10⁹", "$10^9"), (f"3{raised('n')}", "3^n"), (f"2{raised('n-1')}", "2^n-1"), ("40¹", "40")),
        *(("$4.50³", "$4.50"), ("in 2019³", "in 2019"), ("May 4, 2019³", "May 4, 2019"), ("12%³", "12%")),
        *(("boats³", "boats"), ("It was 5.³", "It was 5."), ("CO2³", "CO2"), (f"5{raised('2, 3')}", "5")),
    ],
)
def test_what_may_be_a_power_stays_and_a_footnote_mark_goes(written, read):
    assert settled(written) == settled(read) == read


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html"])
@pytest.mark.parametrize(
    ("others", "read"),
    [([], "5^3"), (["³ By our count."], "5"), (["It is red.³", "³ By our count."], "5^3")],
)
def test_a_note_explains_a_raised_number_unless_it_has_another_mark(suffix, others, read):
    content = ("<p>" if suffix == ".html" else "\n\n").join(["", "The box holds 5³ dice.", *others])
    assert read_upload(content.encode(), f"a{suffix}").segments[0].as_evidence == f"The box holds {read} dice."
