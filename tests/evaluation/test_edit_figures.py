import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora.fever_symmetric import read_corrections
from claimline.corpora.other_editors import read_other_editors
from claimline.errors import InputError
from claimline.evaluation.edits import editor_figures
from claimline.evaluation.sari import sari
from claimline.evaluation.settings import EvaluationSettings

texts = st.lists(st.sampled_from("abcd"), min_size=1, max_size=8).map(" ".join)


def test_sari_of_the_unedited_claim_by_hand():
    # Nothing is added or deleted. Of the n-grams kept, 3 of 4, 2 of 3, 1 of 2 and 0 of 1 should have been.
    assert sari("a b c d", "A b c d.", "a b c e") == pytest.approx(100 * (6 / 7 + 4 / 5 + 2 / 3) / 12)


@given(texts, texts, texts)
def test_the_reference_scores_100_and_nothing_scores_more(claim, edited, reference):
    assert sari(claim, reference, reference) == 100 >= sari(claim, edited, reference) >= 0


def test_a_claim_without_a_correction_counts_as_unedited():
    claim, reference = "The film came out in May .", "The film came out in June ."
    edits = pd.DataFrame({"id": ["a", "b"], "edited": ["the film came out in June.", None], "judged": ["true", None]})
    edits = edits.assign(system="x", corpus="c", claim=claim, reference=reference, supported=[True, False])
    figures = editor_figures(edits, EvaluationSettings())["c"]["x"]
    names = ["edited", "judged_true", "supported", "exact", "sari", "supported_of_edits"]
    unedited = 100 * (10 / 11 + 8 / 9 + 6 / 7 + 4 / 5) / 12
    expected = [0.5, 0.5, 0.5, 0.5, (100 + unedited) / 2, 1]
    assert [figures[name]["value"] for name in names] == pytest.approx(expected, abs=1e-4)


def test_each_refuted_claim_takes_its_twin_as_the_reference(sample):
    corrections = read_corrections(sample / "fever_symmetric")
    assert len({pair.id for pair in corrections}) == 4
    assert [(pair.wrong[-9:], pair.reference[-9:]) for pair in corrections if "granite tower" in pair.evidence] == [
        (" timber .", "granite .")
    ]


CLAIMS = {"a": "Taxes rose.", "b": "Fares fell."}


def test_another_editors_table_is_read_as_people_save_it(tmp_path):
    (tmp_path / "tailor.csv").write_text("Run 2\nID;Claim;Edited\na;taxes rose;Taxes fell.\n\nb;Fares fell.;\nz;?;!\n")
    assert read_other_editors(tmp_path, CLAIMS, ["gpt"]) == {"tailor": {"a": "Taxes fell."}}


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("x", "a,Fares fell.,No.", 'row 2: a is the claim "Taxes rose."'),
        ("x", "a,Taxes rose.,No.\na,Taxes rose.,Yes.", "row 3: a has an earlier row"),
        ("x", "1,Taxes rose.,No.", "holds none of the study's claims"),
        ("gpt", "a,Taxes rose.,No.", "already has an editor named gpt"),
    ],
)
def test_a_table_that_does_not_fit_the_claims_is_refused(tmp_path, name, rows, message):
    (tmp_path / f"{name}.csv").write_text(f"id,claim,edited\n{rows}\n")
    with pytest.raises(InputError, match=message):
        read_other_editors(tmp_path, CLAIMS, ["gpt"])
