import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from claimline.errors import InputError
from claimline.text.identity import claim_key

CORPUS = Path("data/sample/checkthat24")


def figures():
    return json.loads(Path("models/spotter/training.json").read_text())["metrics"]


def test_without_its_corpus_the_spotter_learns_from_the_sample_and_says_so(workspace, run_stages):
    shutil.rmtree(CORPUS)
    run_stages("train_spotter")
    found = figures()
    assert found["stand_in"] == 1
    assert found["every_sentence_f1"] < 0.8 < found["spotter_f1"]
    assert found["spotter_f1_low"] <= found["spotter_f1"] <= found["spotter_f1_high"]
    scored = pd.read_parquet("models/spotter/left_out.parquet")["text"].map(claim_key)
    assert not scored.isin(pd.read_parquet("models/spotter/trained_on.parquet")["key"]).any()


def test_a_wrong_label_is_refused_with_its_row(workspace, run_stages):
    (CORPUS / "dev.tsv").write_text("Sentence_id\tText\tclass_label\n1\tHello.\tNo\n2\tRents fell.\tMaybe\n")
    with pytest.raises(
        InputError, match=r'dev\.tsv, row 3: expected a sentence and Yes or No, found the label "Maybe"'
    ):
        run_stages("train_spotter")
