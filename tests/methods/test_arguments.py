import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.inference.llm.interface import Prompt
from claimline.methods.rating import prompts
from claimline.methods.rating.arguing import argue, refine
from claimline.methods.rating.argument import Argument, excerpt
from claimline.methods.rating.checkers.briefs import Brief
from claimline.methods.rating.judges import Feedback, llm_judge, nli_judge
from claimline.methods.rating.settings import ArgumentSettings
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


def unwritten(count):
    return [Argument("Claim.", [Sentence(number, 0, "source", f"Evidence {number}.", 0.5)]) for number in range(count)]


def test_each_round_is_one_batch_of_the_arguments_still_open():
    arguments = unwritten(4)
    llm = Script(["right.", "wrong.", "wrong.", "it is unrelated to the claim."], ["right.", "wrong."], ["wrong."])
    refine(arguments, llm, judge, ArgumentSettings(refinements=2))
    assert list(map(len, llm.asked)) == [4, 2, 1]
    assert [(len(each.rounds), each.last.aligned, each.last.dropped) for each in arguments] == [
        (1, True, False),
        (2, True, False),
        (3, False, False),
        (1, False, True),
    ]
    assert "Too bold." in llm.asked[1][0].request
    assert len(Brief.of("Claim.", arguments).statements) == 3


@pytest.mark.parametrize("form", ["sentence", "free"])
def test_an_argument_that_never_aligns_is_rewritten_ten_times_and_keeps_every_round(form):
    (argument,), llm = unwritten(1), Script(*[[f"wrong {number}."] for number in range(12)])
    refine([argument], llm, judge, ArgumentSettings(form=form))
    assert [step.text.split()[-1] for step in argument.rounds] == [f"{number}." for number in range(11)]
    assert {(step.feedback, step.aligned) for step in argument.rounds} == {("Too bold.", False)}
    assert all(part in llm.asked[-1][0].request for part in ("Claim.", "Evidence 0.", "Too bold."))
    assert len({asked for (asked,) in llm.asked}) == 11


def test_an_empty_reply_is_asked_for_again_and_dropped_if_it_stays_empty():
    arguments = unwritten(2)
    refine(arguments, Script(["", " "], ["right.", "..."]), judge, ArgumentSettings(refinements=1))
    assert [(each.last.text, each.last.dropped) for each in arguments] == [("right.", False), ("", True)]


def test_an_empty_rewrite_leaves_the_earlier_text_unaligned():
    (argument,) = unwritten(1)
    refine([argument], Script(["wrong."], [""]), judge, ArgumentSettings(refinements=1, form="free"))
    assert (argument.last.text, argument.last.aligned, argument.last.dropped) == ("wrong.", False, False)


@pytest.mark.parametrize(
    ("argument", "dropped"),
    [
        ("Unrelated.", True),
        ("The evidence does not relate to the claim.", True),
        ("The evidence presented in the article is unrelated.", True),
        ("This appears unrelated to the given claim, so it proves nothing.", True),
        ("The text isn't relevant.", True),
        ("The claim has nothing to do with this evidence.", True),
        ("The evidence shows that it is not related to vaccines.", False),
        ("The evidence shows that the two fires were unrelated.", False),
        ("The claim fails, as his vote had nothing to do with taxes.", False),
    ],
)
def test_only_an_argument_that_calls_its_evidence_unrelated_is_dropped(argument, dropped):
    assert prompts.calls_unrelated(argument) is dropped


def test_the_extractive_arguer_quotes_each_document_with_its_stance(nli):
    texts = ["The mill hired nobody.", "The mill hired 40 people.", "It is unrelated, he said."]
    sentences = [
        Sentence(0, 0, "a", texts[0], 0.6),
        Sentence(1, 0, "b", texts[1], 0.9),
        Sentence(1, 1, "b", texts[2], 0),
    ]
    case = Case("The mill hired people.", sentences, True)
    (found,) = argue([case], None, nli, ArgumentSettings(arguer="extractive"))
    assert [each.shown for each in found] == [f"Supports: {texts[1]} {texts[2]}", f"Refutes: {texts[0]}"]
    assert len(Brief.of(case.claim, found).statements) == 2
    (cheaper,) = argue([case], None, nli, ArgumentSettings(arguer="extractive", stances=1))
    assert [each.stance for each in cheaper] == ["supports", None]


def test_the_real_llm_writes_one_argument_for_each_document_that_bears(llm, nli):
    sentences = [Sentence(0, 0, "a", "The mill hired 40 people.", 0.9), Sentence(2, 0, "c", "The mill shut.", 0.6)]
    cases = [Case("The mill made jobs.", sentences, True), Case("Fares rose.", sentences, False)]
    argued, none = argue(cases, llm, nli, ArgumentSettings(refinements=0, max_tokens=12, temperature=0))
    assert ([each.nearest.source for each in argued], none) == (["a", "c"], [])
    assert all("mill" in each.last.text for each in argued)


def test_the_nli_judge_tells_a_faithful_argument_from_an_unfaithful_one(nli):
    deeds = ("hired people", "hired nobody", "hired over 30 people", "hired")
    found = nli_judge(nli, ArgumentSettings().aligned_from)(
        [(f"{prompts.OPENING} the mill {did}.", "The mill hired 40 people.") for did in deeds]
    )
    assert found == [
        ("The evidence supports it.", True),
        ("It contradicts the evidence.", False),
        ("It has a number that the evidence does not.", False),
        ("It is not a whole statement.", False),
    ]


def test_a_real_small_llm_approves_of_an_argument_that_repeats_its_evidence(llm):
    evidence = "The council raised bus fares in May, and cut two night routes."
    assert llm_judge(llm)([(f"{prompts.OPENING} the council raised bus fares in May.", evidence)])[0].aligned


def test_the_llm_judge_approves_only_with_a_leading_yes():
    llm = Script(["Yes, it does.", "No. It says yes to less.", "Yesterday it did.", ""])
    assert [each.aligned for each in llm_judge(llm)([("a", "e")] * 4)] == [True, False, False, False]


@pytest.mark.parametrize(
    ("reply", "argument"),
    [
        (" fares rose. Also, more", "fares rose."),
        (" fares rose, and,", "fares rose, and …"),
        (" fares rose, suggesting a", "fares rose."),
        (" fares rose, but only at night.", "fares rose, but only at night."),
    ],
)
def test_a_begun_argument_is_one_sentence_and_shows_where_it_was_cut(reply, argument):
    assert prompts.argument_in(reply, Prompt("", prompts.OPENING)) == f"{prompts.OPENING} {argument}"


def test_a_free_argument_loses_the_sentence_that_the_token_limit_cut():
    assert prompts.argument_in("Fares rose. So it holds. But the", Prompt("")) == "Fares rose. So it holds."


@given(st.lists(st.sampled_from(["word", "Word", "end.", "...", ",", "\n\n", "1.", "…"]), max_size=120))
def test_no_argument_is_longer_than_fifty_words(words):
    assert len(prompts.argument_in(" ".join(words), Prompt("")).removesuffix(" …").split()) <= 50


def test_an_excerpt_holds_the_most_similar_sentences_in_reading_order():
    passage = [Sentence(0, at, "s", f"Number {at}.", value) for at, value in enumerate([0.5, 0.1, 0.9])]
    assert [each.text for each in excerpt(passage, 20)] == ["Number 0.", "Number 2."]
