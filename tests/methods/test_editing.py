import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.inference.models.infiller import Infiller, Masked
from claimline.inference.models.rewriter import Rewriter
from claimline.inference.runtime import Runtime
from claimline.methods.detection.corrected import Corrected
from claimline.methods.detection.probes import behaviour_probes
from claimline.methods.editing.differences import applied, as_typed, legible, marked, meaning_of, single_changes, words
from claimline.methods.editing.lessons import rankers_lessons, read_lessons
from claimline.methods.editing.masking import claim_masks, cut_out, segments, training_masks
from claimline.methods.editing.paper import paper_choice, without_roles
from claimline.methods.editing.proposals import invents
from claimline.methods.editing.settings import EditorSettings
from claimline.methods.editing.training import train_editor
from claimline.records import Case, Sentence
from claimline.text.parses import Parse, word_spans

WORDS = ["The", "city", "cut", "taxes", "by", "4,000", "$3.5", "12%", "not", "U.S.", "isn't", ",", "é", " "]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join).filter(str.strip)

CLAIM = "The old ferry carries 900 passengers."
PARSE = Parse(
    ("The", "old", "ferry", "carries", "900", "passengers", "."),
    ["DT", "JJ", "NN", "VBZ", "CD", "NNS", "."],
    [(0, 3), (0, 7), (3, 6), (4, 6)],
    [],
)


def case(claim, evidence):
    return Case(claim, [Sentence(0, 0, "a", evidence, 1)], True)


@given(texts, st.sets(st.integers(0, 30)))
def test_what_is_cut_out_restores_the_text(text, places):
    kept, fillings = cut_out(text, [(at, at + 1) for at in places if at < len(word_spans(text))])
    assert Masked("", kept).filled(fillings) == text
    assert all(piece.strip() for piece in (*kept[1:-1], *fillings))


def test_the_ablation_keeps_the_masks_and_loses_the_roles():
    case = Case("Taxes rose.", [Sentence(0, 0, "a", "Taxes fell.", 1)], True)
    tagged = Masked("[ARG1: Taxes] [V: fell].", ("Taxes ", "."))
    assert without_roles([case], [tagged]) == [Masked("Taxes fell.", ("Taxes ", "."))]


def test_training_masks_only_nouns_adjectives_and_verbs():
    masked = {start for n in range(40) for start, _ in training_masks(PARSE._replace(words=(str(n), *PARSE.words[1:])))}
    assert masked == {1, 2, 3, 5}


def test_the_contradicted_constituent_is_masked_or_else_the_least_similar(nli, encoder):
    assert segments(PARSE) == [(0, 3), (3, 6)]
    counters = ["The old ferry carries only 200 passengers.", "An old ferry lies in the harbour."]
    assert claim_masks([CLAIM] * 2, [PARSE] * 2, counters, nli, encoder) == [[(3, 6)], [(3, 6)]]
    assert claim_masks([CLAIM], [PARSE], ["It carries 900 passengers."], nli, encoder) == [[(0, 3)]]


def test_beam_search_fills_every_gap_and_changes_no_other_word(pretrained):
    masked = [Masked("It is a boat.", ("Señor  <extra_id_1> ", " carries ", " .")), Masked("", ("", " rose."))]
    for text, found in zip(masked, Infiller(pretrained("editor"), Runtime()).fill(masked, beams=5), strict=True):
        assert 1 < len(found) <= 5
        assert all(re.fullmatch("[^<]+".join(map(re.escape, text.kept)), each) for each in found)


@pytest.mark.parametrize(
    ("correction", "is_invented"),
    [
        ("Ann's ferry carries 200 passengers a day.", False),
        ("The ferry carries 900 passengers a day in July.", False),
        ("No ferry carries 900 passengers a day.", False),
        ("Ann's ferry carries 300 passengers a day.", True),
        ("Ann's ferry carries ninety passengers a day.", True),
        ("Bob's ferry carries 900 passengers a day.", True),
        ("Ann's ferry carries 900 passengers a day in June.", True),
    ],
)
def test_a_name_or_number_must_come_from_the_claim_or_the_evidence(correction, is_invented):
    evidence = "Ann's ferry carries 200 passengers a day, and in July it is full."
    assert invents(correction, "Ann's ferry carries 900 passengers a day.", evidence) == is_invented


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Growth was 2%.", "Growth was -2%.", False),
        ("It costs $5.", "It costs 5%.", False),
        ("It cost $2.5 million.", "it  cost $2. 5 million", True),
        ("Ann's co-op is open.", "Anns co op is open!", True),
    ],
)
def test_a_sign_is_a_change_and_a_spelling_is_none(first, second, same):
    assert (meaning_of(first) == meaning_of(second)) == same


@pytest.mark.parametrize(
    ("typed", "corrected"),
    [
        ("ANN\u2019S FERRY CARRIES 900 PEOPLE.", "ANN\u2019S FERRY CARRIES 200 PEOPLE."),
        ("Ann \u2019s ferry carries 900 people .", "Ann \u2019s ferry carries 200 people ."),
    ],
)
def test_a_correction_keeps_the_claims_own_spelling_and_case(typed, corrected):
    assert as_typed(typed, "Ann's ferry carries 900 people.", "Ann's ferry carries 200 people.") == corrected


def test_words_that_are_not_changed_stay_as_typed_and_new_ones_regain_their_accents():
    claim = "Muñoz \u2019s  film was shot in Lyon ."
    corrected = applied(claim, "Munoz's film was shot in Cordoba.", "It was shot in Córdoba .")
    assert corrected == "Muñoz \u2019s  film was shot in Córdoba ."


@pytest.mark.parametrize("typed", ["<5%", "₹50 crore", "~3%", "Łódź", "北京", "Tromsø", "2½ km²", "{x} ^ y"])
def test_what_t5_cannot_write_is_not_taken_for_a_change(pretrained, typed):
    tokenizer, claim = Infiller(pretrained("editor"), Runtime()).tokenizer, f"In {typed} it was ¥900, by {typed}"
    written = tokenizer.decode(tokenizer.encode(legible(claim).replace("900", "200")), skip_special_tokens=True)
    assert applied(claim, written, "It was ¥200.") == claim.replace("900", "200")


@given(texts, texts)
def test_the_applied_changes_give_the_rewrite_and_the_marks_give_both_texts(claim, rewritten):
    assert words(applied(claim, rewritten, "")) == words(rewritten)
    shown = marked(claim, rewritten)
    old = re.sub(r"\{\+.*?\+\}|\[-|-\]", "", shown)
    new = re.sub(r"\[-.*?-\]|\{\+|\+\}", "", shown)
    assert ["".join(each.split()) for each in (old, new)] == ["".join(each.split()) for each in (claim, rewritten)]


@pytest.mark.parametrize(
    ("edited", "alone"),
    [
        ("Ann Lee co-owns $900 boats.", ["Ann Lee co-owns $200 boats.", "Ann co-owns $900 boats."]),
        ("Only Ann co-runs $200 boats.", ["Only Ann co-owns $200 boats.", "Ann co-runs $200 boats."]),
        ("Ann co-owns $900 boats!", []),
    ],
)
def test_each_change_of_a_rewrite_is_a_candidate_by_itself(edited, alone):
    assert single_changes("Ann co-owns $200 boats.", edited) == alone


def test_a_change_is_marked_word_by_word():
    shown = marked("It made 4,000 jobs last year.", "It made 4,200 jobs, but few stayed.")
    assert shown == "It made [-4,000-]{+4,200+} jobs[-last year-]{+, but few stayed+}."
    assert marked("It is not free.", "It is free.") == "It is [-not-] free."


def test_the_papers_filter_prefers_what_is_judged_true_and_then_overlap():
    def detect(cases):
        return [SimpleNamespace(likeliest="true" if "fell" in each.claim else "false") for each in cases]

    candidates = [["Taxes rose in June.", "Taxes fell sharply.", "Taxes fell in June."], ["No.", "Taxes rose."], []]
    chosen = paper_choice([case("Taxes rose in May.", "")] * 3, candidates, SimpleNamespace(detect=detect))
    assert chosen == ["Taxes fell in June.", "Taxes rose.", None]


def test_the_editor_learns_to_insert_a_qualifier_and_finds_its_own_text_as_likely_as_its_search_did(
    pretrained, tmp_path
):
    claim, evidence = "The drug cures cancer.", "Trials show that the drug cures cancer in mice."
    lesson = Corrected(claim=claim, evidence=evidence, correction="The drug cures cancer in mice.")
    train_editor(Infiller(pretrained("editor"), Runtime()), [], [lesson], EditorSettings(epochs=8), tmp_path)
    editor = Rewriter(tmp_path, Runtime())
    (((text, score), *_),) = editor.rewrite([(evidence, claim)], beams=3)
    ((found, unchanged),) = editor.likelihoods([(evidence, claim, (text, claim))])
    assert (text, found) == (lesson.correction, pytest.approx(score, abs=0.01))
    assert unchanged < found


def test_lessons_hold_neither_the_papers_examples_nor_a_behaviour_test_nor_a_validation_claim():
    training, validation = read_lessons(None)
    claims = {lesson.claim for lesson in training}
    assert not {each.evidence for each in training} & {each.evidence for each in rankers_lessons(1000)}
    assert not claims & {item.claim for item in (*validation, *behaviour_probes())}
    assert not [claim for claim in claims if re.search("stadium renovation|number of illegal immigrants", claim)]
