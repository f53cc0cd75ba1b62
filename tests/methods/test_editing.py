import re
from math import log
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.inference.models.infiller import Infiller, Masked
from claimline.inference.models.nli import STANCE_OF, Inference
from claimline.inference.runtime import Runtime
from claimline.methods.detection.probes import behaviour_probes
from claimline.methods.editing.correcting import Corrector
from claimline.methods.editing.differences import applied, legible, marked, single_changes, words
from claimline.methods.editing.filtering import paper_choice, supported_choice
from claimline.methods.editing.guards import objection
from claimline.methods.editing.lessons import Lesson, read_lessons
from claimline.methods.editing.maskers import without_roles
from claimline.methods.editing.masking import claim_masks, cut_out, segments, training_masks
from claimline.methods.editing.qualifiers import qualified
from claimline.methods.editing.settings import EditorSettings, EditSettings
from claimline.methods.editing.training import train_editor
from claimline.records import Case, Sentence
from claimline.text.parses import Parse, word_spans
from claimline.text.spelling import tidied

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
    ("correction", "fault"),
    [
        ("Ann's ferry carries 200 passengers a day.", None),
        ("Ann's ferry does not carry 900 passengers a day.", None),
        ("Ann's ferry carries 900 passengers a day in July.", None),
        ("No ferry carries 900 passengers a day.", None),
        ("Ann's ferry carries 300 passengers a day.", "invents a number"),
        ("Ann's ferry carries ninety passengers a day.", "invents a number"),
        ("Bob's ferry carries 900 passengers a day.", "invents a name"),
        ("Ann's ferry carries 900 passengers a day in June.", "invents a name"),
        ("ann's  ferry carries the 900 passengers a day", "repeats the claim"),
        ("Anns ferry carries 900 passen ger a day.", "repeats the claim"),
        ("Ann's ferry carries \"200 passengers a day.", "breaks a quotation or a bracket"),
        ("Ann's ferry does carry 900 passengers a day, we hear.", "speaks as the fact-checker"),
        ("In July it is full.", "keeps too little of the claim"),
        ("Ann's ferry carries 200 passengers a day, and in July it is full.", "copies the evidence"),
        ("Ann's ferry carries 200 200 passengers a day.", "stutters"),
        ("Ann's ferry carries 900 passengers a day, but.", "repeats the claim"),
        ("Ann's ferry carries 200 passengers a day, but in the.", "ends in the middle of a clause"),
    ],
)
def test_guards(correction, fault):
    evidence = "Ann's ferry carries 200 passengers a day, and in July it is full."
    assert objection(correction, "Ann's ferry carries 900 passengers a day.", evidence) == fault


def test_a_final_capital_a_is_a_name_and_not_an_article():
    claim, evidence = "Carrots are rich in vitamin D.", "A carrot has much vitamin A."
    faults = [objection(f"Carrots are rich in {ending}.", claim, evidence) for ending in ("vitamin A", "a")]
    assert faults == [None, "ends in the middle of a clause"]


def test_a_decimal_that_the_corpus_split_is_one_number():
    claim, evidence = "It cost $2.5 million in all.", "It cost $2. 5 million, or $3. 1 million with interest."
    faults = [objection(f"It cost ${number} million in all.", claim, evidence) for number in ("2. 5", "3", "3.1")]
    assert faults == ["repeats the claim", "invents a number", None]
    assert tidied("It fell to 12. 40 people left.") == "It fell to 12. 40 people left."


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
    scored = [[(text, 0) for text in texts] for texts in candidates]
    chosen = paper_choice([case("Taxes rose in May.", "")] * 3, scored, SimpleNamespace(detect=detect))
    assert chosen == ["Taxes fell in June.", "Taxes rose.", None]


def judging(chances):
    """A detector that finds a claim true with the chance of the first of these phrases that it holds."""

    def detect(cases):
        found = [next(value for phrase, value in chances.items() if phrase in each.claim) for each in cases]
        return [SimpleNamespace(probabilities={"true": value}) for value in found]

    return SimpleNamespace(detect=detect)


@pytest.mark.parametrize(
    ("offered", "chosen"),
    [
        ({"200": -3, "12": -1}, "200"),
        ({"12": -1}, None),
        ({"its": -1}, None),
        ({"200": -2, "many": -1.5}, "200"),
        ({"rich tired angry foreign": -1}, None),
        ({"200 rich tired angry foreign hungry sleepy noisy": -1}, None),
        ({}, None),
    ],
)
def test_a_candidate_must_gain_on_the_claim_be_grounded_and_not_be_refuted(nli, offered, chosen):
    detector = judging({"200": 0.9, "12": 0.9, "many": 0.5, "rich": 0.15, "": 0.1})
    cases = [case(CLAIM, "The old ferry has 12 cabins, and carries 200 passengers.")]
    candidates = [[(CLAIM.replace("900", words), score) for words, score in offered.items()]]
    found = supported_choice(cases, candidates, detector, nli, EditSettings())
    assert found == [chosen and CLAIM.replace("900", chosen)]


@pytest.mark.parametrize(("truth", "offered"), [(0.5, False), (0.9, True)])
def test_a_denial_that_the_evidence_does_not_mention_needs_a_twentyfold_gain(truth, offered):
    claim, denial = "The ferry has a famous restaurant.", "The ferry has no famous restaurant."
    cases = [case(claim, "Some people took the ferry to the islands.")]
    found = supported_choice(cases, [[(denial, -1)]], judging({" no ": truth, "": 0.1}), neutral(), EditSettings())
    assert found == [denial if offered else None]


@pytest.mark.parametrize(
    ("old", "new", "truth", "offered"),
    [("carries", "takes", 0.11, False), ("carries", "takes", 0.2, True), ("900", "200", 0.11, True)],
)
def test_other_words_must_move_the_detector_further_than_another_number(old, new, truth, offered):
    text = CLAIM.replace(old, new)
    detector = judging({new: truth, "": 0.1})
    found = supported_choice([case(CLAIM, text)], [[(text, -1)]], detector, neutral(), EditSettings())
    assert found == [text if offered else None]


def neutral(entailed=()):
    """An NLI model that is undecided, except about the statements that it finds entailed."""

    def infer(pairs):
        chances = [0.9 if statement in entailed else 0.05 for _, statement in pairs]
        return [Inference(dict(zip(STANCE_OF.values(), (row, 0.95 - row, 0.05), strict=True))) for row in chances]

    return SimpleNamespace(infer=infer)


@given(st.lists(st.tuples(st.floats(-9, 0), st.floats(0.01, 0.99), st.booleans()), max_size=7))
def test_the_choice_is_the_best_of_all_candidates_whether_a_claim_comes_alone_or_not(drawn):
    known = {CLAIM.replace("900", f"{number}00"): candidate for number, candidate in enumerate(drawn, 1)}
    cases, candidates = (
        [case(CLAIM, " ".join([CLAIM, *known]))],
        [[(text, scores[0]) for text, scores in known.items()]],
    )
    detector = judging({text: scores[1] for text, scores in known.items()} | {"": 0.3})
    models = detector, neutral([text for text, scores in known.items() if scores[2]]), EditSettings()
    merits = {
        text: score + 2 * log(truth) + log(0.9 if entailed else 0.05)
        for text, (score, truth, entailed) in known.items()
        if truth > 0.3
    }
    (alone,) = supported_choice(cases, candidates, *models)
    assert merits.get(alone) == pytest.approx(max(merits.values(), default=None))
    assert supported_choice(cases * 2, candidates * 2, *models) == [alone] * 2


def test_a_claim_that_the_evidence_entails_may_only_gain_words(nli):
    shorter, longer = "The ferry carries 900 passengers.", "The old ferry carries 900 passengers in July."
    detector = judging({CLAIM: 0.1, "": 0.9})
    found = supported_choice([case(CLAIM, longer)], [[(shorter, 0), (longer, -9)]], detector, nli, EditSettings())
    assert found == [longer]


@pytest.mark.parametrize(
    ("evidence", "clause"),
    [
        ("However, most of the seats are empty, which is a pity.", "most of the seats are empty"),
        ('He said "it does. "But it sails only in July.', "it sails only in July"),
        ("It does, though 1,200 U.S. tourists were left behind.", "1,200 U.S. tourists were left behind"),
        ("But we rate the statement half true.", None),
        ("But the old ferry carries 900 passengers.", None),
        ("It sails with butter and yet more cheese on board.", None),
    ],
)
def test_a_clause_that_the_evidence_sets_against_the_claim_qualifies_it(evidence, clause):
    assert list(qualified(case(CLAIM, evidence))) == [f"{CLAIM[:-1]}, but {clause}."] * bool(clause)


def test_the_editor_learns_to_insert_a_qualifier_and_leaves_true_and_unverified_claims(
    pretrained, nli, encoder, tmp_path
):
    lesson = Lesson(
        claim="The drug cures cancer.",
        evidence="Trials show that the drug cures cancer in mice.",
        correction="The drug cures cancer in mice.",
    )
    train_editor(Infiller(pretrained("editor"), Runtime()), [], [lesson], EditorSettings(epochs=8), tmp_path)
    corrector = Corrector(tmp_path, judging({"cancer in mice.": 0.9, "": 0.1}), nli, encoder, None, EditSettings())
    found = corrector.correct([case(lesson.claim, lesson.evidence)] * 3, ["half-true", "true", "unverified"])
    assert found == [lesson.correction, None, None]


def test_lessons_hold_neither_the_papers_examples_nor_a_behaviour_test_nor_a_validation_claim():
    training, validation = read_lessons(None)
    claims = {lesson.claim for lesson in training}
    assert not claims & {item.claim for item in (*validation, *behaviour_probes())}
    assert not [claim for claim in claims if re.search("stadium renovation|number of illegal immigrants", claim)]
