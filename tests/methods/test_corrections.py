"""Candidate corrections by rule, the ranker, and the second check."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.methods.editing import correcting
from claimline.methods.editing.correcting import Corrector, offered
from claimline.methods.editing.differences import words
from claimline.methods.editing.proposals import Proposal, Source, invents, llm_rewrites, proposals
from claimline.methods.editing.qualifying import qualified
from claimline.methods.editing.ranker import Ranker, train_ranker
from claimline.methods.editing.replacing import with_aligned_words, with_other_figures, with_other_names
from claimline.methods.editing.settings import EditSettings
from claimline.methods.editing.traits import traits_of
from claimline.methods.editing.trimming import trimmed
from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.methods.reading.readings import Plan, Question, Scope
from claimline.methods.reading.words import stems
from readings import REFUTES, SILENT, SUPPORTS, account_of, dossier_of, line, reading

INDIFFERENT = SimpleNamespace(likelihoods=lambda asked, _: [[0.0] * len(texts) for *_, texts in asked])
PIECES = ["The", "mill", "Ann Lee", "in", "2020", "rose", "by", "4%", "$5", "a", "old", ",", "and", "May 3", '"', "("]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map(" ".join)


def wrong(claim, *lines, note=""):
    evidence = " ".join(lines)
    return WrongClaim(claim, lines, evidence, evidence, tuple(stems(claim) - stems(evidence)), (), note, lines)


@pytest.mark.parametrize(
    ("claim", "evidence", "figures"),
    [
        ("The economy added 537,000 jobs.", "Jobs rose by 199,000, and unemployment was 3.9 percent.", ["199,000"]),
        ("Pay was down 23 percent.", "Pay was down 2.3%.", ["2.3 percent"]),
        ("Growth was 2%.", "Growth was -2%.", ["-2%"]),
        ("The hall opened in 1950.", "The hall, with 400 seats, opened in 1962.", ["1962"]),
        ("The rate moved by 4 percent.", "The rate moved by 4 percentage points.", ["4 percentage points"]),
        ("The mill hired 4,000.", "The mill hired 4,000 in 2020.", []),
    ],
)
def test_a_figure_gives_way_only_to_one_of_its_kind(claim, evidence, figures):
    found = list(with_other_figures(wrong(claim, evidence)))
    assert len(found) == len(figures)
    assert all(figure in text for figure, text in zip(figures, found, strict=True))


def test_a_wrong_figure_and_a_wrong_direction_are_put_right_together():
    assert "Pay fell 2%." in with_other_figures(wrong("Pay rose 5%.", "Pay fell by 2%."))


def test_a_name_gives_way_to_a_name_and_a_month_to_a_month():
    found = with_other_names(wrong("It opened in Oslo in May.", "It opened in Bergen in June."))
    assert list(found) == ["It opened in Bergen in May.", "It opened in Oslo in June."]


def test_other_words_take_the_article_that_they_need():
    found = with_aligned_words(wrong("Rua is a painter.", "Rua is a actor, and lives here."))
    assert list(found) == ["Rua is an actor."]


@pytest.mark.parametrize(
    ("claim", "shorter"),
    [
        ("The club signed Ann Lee on a two-year contract.", "The club signed Ann Lee."),
        ("An 18-year-old defender signed for the club.", "A defender signed for the club."),
        ("Former governor Ann Lee signed for the club.", "Ann Lee signed for the club."),
        ("On Friday, the club signed Ann Lee.", "The club signed Ann Lee."),
        ("Ann Lee, a Dane, signed for the club.", "Ann Lee signed for the club."),
        ("The club signed Ann Lee and sold its stadium.", "The club signed Ann Lee."),
    ],
)
def test_what_the_evidence_does_not_show_is_taken_out_whole(claim, shorter):
    assert shorter in trimmed(wrong(claim, "The club signed Ann Lee, a defender."))


def test_a_figure_is_not_parted_from_its_unit():
    found = trimmed(wrong("The mill made over 6 million new bricks.", "The mill made 2 million new bricks."))
    assert found == []


@pytest.mark.parametrize(
    ("evidence", "ending"),
    [
        ("However, most of the seats are empty, which is a pity.", ", but most of the seats are empty."),
        ("Most of these trips are made in July.", ", but most of these trips are made in July."),
        ("The catch is that they must all stand.", ", but they must all stand."),
        ("The ferry carries passengers only when the sea is calm.", " only when the sea is calm."),
        ("But we rate the statement half true.", None),
        ("But the ferry carries passengers.", None),
    ],
)
def test_the_fact_left_out_is_added_in_the_evidences_words(evidence, ending):
    found = list(qualified(wrong("The ferry carries passengers.", evidence)))
    assert found[:1] == [f"The ferry carries passengers{ending}"] * bool(ending)


@given(texts.filter(words), texts, texts)
def test_no_source_invents_or_repeats_and_every_candidate_can_be_ranked(claim, evidence, written):
    case = wrong(claim, evidence)
    (found,) = proposals([case], [{Source.EDITOR: [written, "Bob had 77."]}], INDIFFERENT)
    assert (found[0].text, found[0].sources) == (claim, frozenset())
    assert not [each for each in found[1:] if invents(each.text, claim, evidence) or each.text == claim]
    assert len({tuple(traits) for traits in traits_of(case, found)}) == 1


def test_a_real_llm_proposes_one_line(llm):
    (texts,) = llm_rewrites([wrong("The ferry carries 900 people.", "The ferry carries 200 people.")], llm)
    assert len(texts) == 1
    assert "ferry" in texts[0]


def test_the_ranker_learns_what_people_choose_and_when_to_change_nothing(tmp_path):
    unchanged, short, long = ({"changed": changed, "words": size} for changed, size in ((0, 0), (1, 1), (1, 5)))
    train_ranker([[unchanged, short, long]] * 20, [[0.3, 0.9, 0.1]] * 20).save(tmp_path)
    kept, first, last = Ranker.load(tmp_path).scores([unchanged, short, long])
    assert first > kept > last


@pytest.fixture
def corrected(monkeypatch, tmp_path):
    """The editor proposes, best first, and a verifier finds each text (supported, true) as `judged` says."""
    monkeypatch.setattr(correcting, "traits_of", lambda _, found: [{"rank": each.likelihood} for each in found])
    monkeypatch.setattr(correcting, "rewrites", lambda claims, *_: [[] for _ in claims])
    Ranker({"rank": 1}).save(tmp_path)

    def correct(account, judged, unchanged=-9):
        ranked = [Proposal(text, frozenset([Source.EDITOR]), -at) for at, text in enumerate(judged)]
        claim = account.finding.dossier.claim
        monkeypatch.setattr(correcting, "proposals", lambda *_: [[Proposal(claim, frozenset(), unchanged), *ranked]])
        verifier = SimpleNamespace(
            nli=SimpleNamespace(runtime=None),
            reader=SimpleNamespace(is_name=str.isupper, in_usual_case=str),
            second_reader=None,
            plan=lambda question: Plan(question.claim, []),
            read=lambda plans, _: [dossier_of(reading(Scope.WHOLE, (judged[text][0], 0, 0))) for text, _ in plans],
            carry_out=lambda plans, _: [SimpleNamespace(verdict=judged[text][1]) for text, _ in plans],
        )
        (trials,) = Corrector(tmp_path, tmp_path, verifier, None, EditSettings()).correct(
            [Question(claim, [])], [account]
        )
        return offered(trials), [each.outcome for each in trials]

    return correct


def test_the_first_candidate_that_is_judged_true_is_offered(corrected):
    refuted = account_of("The mill is open.", "false", reading(Scope.WHOLE, REFUTES, line(0, "The mill is shut.")))
    judged = {"The mill is old.": (0.1, "true"), "The mill is.": (0.9, "half-true"), "The mill is shut.": (0.9, "true")}
    outcomes = ["the reader does not find it supported", "judged half-true", "offered"]
    assert corrected(refuted, judged) == ("The mill is shut.", outcomes)
    assert corrected(refuted, judged, unchanged=-1.5) == (None, outcomes[:2])


@pytest.mark.parametrize("verdict", ["true", "unverified"])
def test_a_true_or_unverified_claim_gets_none(corrected, verdict):
    account = account_of("The mill is open.", verdict, reading(Scope.WHOLE, SUPPORTS, line()))
    assert corrected(account, {"The mill is shut.": (0.9, "true")}) == (None, [])


def test_only_a_claim_that_is_refuted_may_simply_be_denied(corrected):
    judged = {"The mill is not open.": (0.9, "true")}
    accounts = (
        account_of("The mill is open.", "half-true", reading(Scope.WHOLE, each, line())) for each in (SILENT, REFUTES)
    )
    assert [corrected(each, judged)[0] for each in accounts] == [None, "The mill is not open."]


def test_a_half_truth_is_mended_only_by_the_fact_that_it_leaves_out(corrected):
    catch = line(0, "It only runs on Sundays.", position=1)
    account = account_of("The mill is open.", "half-true", reading(Scope.WHOLE, SUPPORTS, line(), catch), swaying=catch)
    judged = dict.fromkeys(["The mill may be open.", "The mill is open on Sundays."], (0.9, "true"))
    assert corrected(account, judged)[0] == "The mill is open on Sundays."
