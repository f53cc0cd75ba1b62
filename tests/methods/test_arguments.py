import numpy as np
import pytest

from claimline.arguments import prompts
from claimline.arguments.arguing import Argument, argue, excerpt, refine
from claimline.arguments.checker import Checker, vote
from claimline.arguments.judges import Feedback, llm_judge, nli_judge
from claimline.arguments.settings import ArgumentSettings
from claimline.arguments.training import train_head
from claimline.ratings import RATINGS
from claimline.records import Case, Sentence


class Script:
    """An LLM whose replies are given, since a real one cannot be made to fail on cue."""

    def __init__(self, *rounds):
        self.rounds, self.asked = iter(rounds), []

    def reply(self, asked, **_):
        self.asked.append(asked)
        return next(self.rounds)


def judge(pairs):
    return [Feedback("Too bold.", "right" in argument) for argument, _ in pairs]


def test_each_round_is_one_batch_of_the_arguments_still_open():
    arguments = [Argument("Claim.", number, "source", f"Evidence {number}.") for number in range(4)]
    llm = Script(["right.", "wrong.", "wrong.", "it is unrelated to the claim."], ["right.", "wrong."], ["wrong."])
    refine(arguments, llm, judge, ArgumentSettings(refinements=2))
    assert list(map(len, llm.asked)) == [4, 2, 1]
    assert [(len(each.rounds), each.aligned, each.dropped) for each in arguments] == [
        (1, True, False),
        (2, True, False),
        (3, False, False),
        (1, False, True),
    ]
    assert "Too bold." in llm.asked[1][0].request


def test_the_real_llm_writes_one_argument_for_each_document_that_bears(llm, nli):
    sentences = [Sentence(0, 0, "a", "The mill hired 40 people.", 0.9), Sentence(2, 0, "c", "The mill shut.", 0.6)]
    cases = [Case("The mill made jobs.", sentences, True), Case("Fares rose.", sentences, False)]
    argued, none = argue(cases, llm, nli, ArgumentSettings(refinements=0, max_tokens=12, temperature=0))
    assert ([each.source for each in argued], none) == (["a", "c"], [])
    assert all("mill" in each.text for each in argued)


def test_the_nli_judge_tells_a_faithful_argument_from_an_unfaithful_one(nli):
    pairs = [(f"{prompts.OPENING} the mill {did}.", "The mill hired 40 people.") for did in ("hired", "hired nobody")]
    assert [each.aligned for each in nli_judge(nli)(pairs)] == [True, False]


def test_the_llm_judge_approves_only_with_a_leading_yes():
    llm = Script(["Yes, it does.", "No. It says yes to less.", "Yesterday it did.", ""])
    assert [each.aligned for each in llm_judge(llm)([("a", "e")] * 4)] == [True, False, False, False]


@pytest.mark.parametrize(
    ("reply", "argument"), [(" fares rose. Also, more", "fares rose."), (" fares rose, and,", "fares rose, and …")]
)
def test_an_argument_is_one_sentence_and_shows_where_it_was_cut(reply, argument):
    assert prompts.argument_in(reply) == f"{prompts.OPENING} {argument}"


def test_an_excerpt_holds_the_most_similar_sentences_in_reading_order():
    passage = [Sentence(0, at, "s", f"Number {at}.", value) for at, value in enumerate([0.5, 0.1, 0.9])]
    assert excerpt(passage, 20) == "Number 0. Number 2."


def test_most_documents_win_and_probability_settles_a_tie():
    unsure, sure = [0.4, 0.3, 0.1, 0.1, 0.1], [0, 0, 0, 0, 1]
    assert vote(np.array([unsure, unsure, sure])).rating == "true"
    assert vote(np.array([unsure, sure])).rating == "false"


@pytest.mark.parametrize("ratings", [RATINGS, ("false", "mostly-true")])
def test_a_checker_learns_its_ratings_and_survives_saving(tmp_path, ratings):
    examples = [(np.eye(5, dtype=np.float32)[[at, at]], rating) for at, rating in enumerate(ratings)]
    head, score = train_head(examples * 3, examples, [10.0])
    Checker("passages", {"all": head}).save(tmp_path)
    rated = Checker.load(tmp_path).heads["all"].rate([rows for rows, _ in examples])
    assert (score, tuple(each.rating for each in rated)) == (1, ratings)
