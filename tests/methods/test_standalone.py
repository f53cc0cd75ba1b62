import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.methods.spotting.standalone import standing_alone

CASES = [
    ("Thank you.", "And I have cut taxes twice.", "Ann Ellis has cut taxes twice."),
    ("Thank you.", "I oppose the toll.", "Ann Ellis opposes the toll."),
    ("Thank you.", "We hired 600 teachers.", "Ann Ellis hired 600 teachers."),
    ("My administration listens.", "We\u2019ve built 40 homes.", "Ann Ellis's administration has built 40 homes."),
    ("We at Corrin Mills are proud.", "Last year we hired 90.", "Last year Corrin Mills hired 90."),
    ("Senator Tom Reed talks of thrift.", "But he voted for it.", "Senator Tom Reed voted for it."),
    ("My opponent talks of thrift.", "He raised taxes.", "Ann Ellis's opponent raised taxes."),
    ("Mr. Reed met Mrs. Vale.", "Her firm won $2 million.", "Mrs. Vale's firm won $2 million."),
    ("Now to the Clean Rivers Act.", "The bill cost $4 million.", "The Clean Rivers Act cost $4 million."),
    ("They passed a housing bill.", "This bill costs $4 million.", "The housing bill costs $4 million."),
    ("The Alderby ferry is busy.", "In 2020, it carried 900.", "In 2020, the Alderby ferry carried 900."),
    ("We opened a new clinic in May.", "It treated 800 people.", "The new clinic treated 800 people."),
    ("Tom Reed spoke.", "2. Reed raised taxes.", "Tom Reed raised taxes."),
    ("The fastest boat is the night ferry.", "It carries 90.", "The night ferry carries 90."),
    ("Our nurses are tired.", "They earn $30,000.", "Our nurses earn $30,000."),
]
UNCLEAR = [
    ("Tom Reed met Ian Vale.", "He raised taxes."),
    ("Tom Reed met Ian Reed.", "Reed raised taxes."),
    ("I won the vote.", "He raised taxes."),
    ("China sold more.", "He raised taxes."),
    ("It came from Corrin Mills.", "He raised taxes."),
    ("Tom Reed spoke.", "Remember, Ian started his firm in 1973."),
    ("Mrs. Vale spoke.", "He raised taxes."),
    ("Tom Reed spoke.", "Ian Vale said that he raised taxes."),
    ("The council built a bridge.", "It cost $4 million."),
    ("The ferry is busy.", "It is hard to find a seat."),
    ("There is a housing bill and a farm bill.", "The bill costs $4 million."),
    ("Thank you.", "We pay the highest rents in the state."),
    ("Thank you.", 'A nurse wrote, "I have worked 80 hours."'),
    ("Thank you.", "World War I ended in 1918."),
    ("Thank you.", "So many shops have closed."),
]


def last_of(*sentences, speaker="ANN ELLIS"):
    return list(standing_alone((each, speaker) for each in sentences))[-1]


@pytest.mark.parametrize(("before", "sentence", "alone"), CASES)
def test_a_word_is_resolved_from_the_speaker_and_the_text_before_it(before, sentence, alone):
    assert last_of(before, sentence) == alone


@pytest.mark.parametrize(("before", "sentence"), UNCLEAR)
def test_an_unclear_word_is_left_alone(before, sentence):
    assert last_of(before, sentence) == sentence


def test_a_run_of_pronouns_keeps_its_topic():
    assert last_of("The mill is old.", "It has a turbine.", "It employs 90.") == "The mill employs 90."


@pytest.mark.parametrize("speaker", [None, "SPEAKER 2"])
def test_a_speaker_without_a_name_stays_i(speaker):
    assert last_of("I cut taxes.", speaker=speaker) == "I cut taxes."


WORDS = sorted({word for case in (*CASES, *UNCLEAR) for text in case for word in text.split()} - {"2."})


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join), min_size=1, max_size=8))
def test_nothing_is_added_and_no_figure_is_lost(sentences):
    def words(text):
        return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower())}

    known = words("Ann Ellis's the is has was does are have will")
    for sentence, alone in zip(sentences, standing_alone((each, "Ann Ellis") for each in sentences), strict=True):
        known |= words(sentence)
        assert words(alone) <= known
        assert set(re.findall(r"\d+", sentence)) <= set(re.findall(r"\d+", alone))


@given(st.lists(st.text(min_size=1) | st.text("aA .,\"'()", min_size=1), max_size=5))
def test_any_text_gives_one_claim_a_sentence(sentences):
    assert len(list(standing_alone((each, "A B") for each in sentences))) == len(sentences)
