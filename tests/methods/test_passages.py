"""What the reader is given, by the real encoder and the reader's own vocabulary."""

from datetime import date

import pytest
import torch

from claimline.errors import InputError
from claimline.inference.models.reader import Reader
from claimline.inference.runtime import Runtime
from claimline.methods.reading.readings import Question, Scope, plan
from claimline.methods.reading.settings import PassageSettings
from claimline.records import Document

UNRELATED = [f"Knead the {food} dough for {minutes} minutes." for food in ("rye", "pizza") for minutes in range(50)]


@pytest.fixture(scope="module")
def planned(pretrained, encoder):
    reader = Reader(pretrained("reader"), Runtime())

    def pairs(claim, *texts, made=None):
        documents = [Document(str(number), text) for number, text in enumerate(texts)]
        found = plan(Question(claim, documents, made), reader, encoder, PassageSettings())[1]
        return [(pair.scope, pair.statement, pair.passage.text) for pair in found]

    return pairs


def test_unrelated_documents_copies_order_and_capitals_change_nothing_that_is_read(planned):
    claim, texts = (
        "The Oakmoor mill employs 40 people.",
        ["The Oakmoor mill has 40 staff.", "The Oakmoor mill employs few people in winter."],
    )
    read = planned(claim, *texts)
    assert all(text in read[0][2] for text in texts)
    assert planned(claim, *UNRELATED, *texts[::-1], *[texts[1]] * 100) == read
    assert planned(claim.upper(), *map(str.upper, texts)) == read


def test_a_document_in_the_claims_own_words_does_not_push_out_one_that_refutes_it(planned):
    claim, against = "The mill hired more than 4,000 people.", "The mill hired nobody."
    assert (Scope.PASSAGE, claim, against) in planned(claim, claim, against)


def test_a_hundred_rumours_do_not_crowd_out_the_one_record(planned):
    rumours = [f"Post number {number} claims that the viaduct is closed to trains." for number in range(100)]
    read = planned("The viaduct is closed to trains.", *rumours, record := "Trains crossed the viaduct all week.")
    assert read[0][2].count("claims") == 1
    assert {text for scope, _, text in read if scope is not Scope.WHOLE} == {record}


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The Wenlow dam is 60 metres high.", "The Tarnby dam is 95 metres high."),
        ("The museum had 9,000 visitors in 2022.", "The museum had 9,000 visitors in 2017."),
        ("Canada added 90,000 jobs.", "Employers added 90,000 jobs. " + "Hiring was strong in U.S. factories. " * 20),
    ],
)
def test_evidence_on_another_subject_or_period_is_not_read(planned, claim, text):
    assert planned(claim, text) == []


def test_a_passage_has_its_title_and_what_its_pronoun_points_to(planned):
    text = "Ward results\n\nTurnout was low. Mira Oske stood in the north. It rained. She won the seat by 900 votes."
    alone = [passage for scope, _, passage in planned("Mira Oske won by 900 votes.", text) if scope is Scope.PASSAGE]
    assert alone[0] == "Ward results: Mira Oske stood in the north. It rained. She won the seat by 900 votes."


def test_a_date_decides_which_year_counts(planned):
    claim, texts = (
        "The port handled 80 ships last year.",
        [f"The port handled {n} ships in {y}." for n, y in ((80, 2019), (55, 2023))],
    )
    assert planned(claim, *texts, made=date(2024, 5, 1))[0][1:] == ("The port handled 80 ships in 2023.", texts[1])
    assert planned(claim, *texts, made=date(2020, 5, 1))[0][1:] == ("The port handled 80 ships in 2019.", texts[0])


def test_the_evidences_figures_are_read_as_they_stand(planned):
    assert {text for *_, text in planned("Up to 500 homes were flooded.", "In all, 2 homes were flooded.")} == {
        "In all, 2 homes were flooded."
    }


def test_the_reader_gives_the_probabilities_of_transformers_and_the_state_behind_them(pretrained):
    reader, pair = Reader(pretrained("detector"), Runtime()), ("The mill is shut.", "The mill is open.")
    with torch.inference_mode():
        theirs = reader.network(**reader.inputs([pair])).logits.softmax(-1)[0]
        (ours,) = reader.read([pair])
        again = reader.network.classifier(torch.tensor(ours.state).float()).softmax(-1)
    refutation = float(theirs[reader.network.config.label2id["contradiction"]])
    assert (ours.stance, ours.refutes) == ("refutes", pytest.approx(refutation, abs=0.02))
    torch.testing.assert_close(again, theirs, atol=0.02, rtol=0)


def test_a_model_without_the_three_labels_is_refused(pretrained):
    with pytest.raises(InputError, match=r"models\.reader"):
        Reader(pretrained("encoder"), Runtime()).read([("The mill is shut.", "The mill is open.")])
