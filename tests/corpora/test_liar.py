import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora.liar_plus import LIAR_FILES, read_liar
from claimline.corpora.support.completeness import liar_shortfalls
from claimline.corpora.support.settings import IngestSettings
from claimline.errors import InputError
from programs import replace_in


def summary(corpus):
    return [(c.id, c.claim, c.source_rating, c.subjects, [d.text for d in c.documents]) for c in corpus.claims]


def published(folds):
    """The rows that result when a quote opens in one statement and closes `size - 1` rows on, for each size."""
    rows, first = [], 0
    for number, size in enumerate(folds):
        last = first + size - 1
        lines = [
            "\t".join([f"{n}.json", "false", f"Claim {n}.", f"topic-{n}", *"abcd00000e"]) for n in range(first, last)
        ]
        statement = "\n".join([*lines, f"{last}.json\tfalse\tClaim {last}."]).split("\t", 2)[2]
        rows.append([number, f"{first}.json", "false", statement, f"topic-{last}", *"abcd00000e", f"Because {number}."])
        first += size
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


@given(st.lists(st.integers(1, 5), min_size=1, max_size=8))
def test_every_folded_claim_comes_back_with_its_own_justification(tmp_path_factory, folds):
    folder = tmp_path_factory.mktemp("liar")
    for stem in LIAR_FILES.values():
        (folder / f"{stem}.tsv").write_text(published(folds))
    expected = [
        (f"liar-{n}", f"Claim {n}.", "false", [f"topic-{n}"], [f"Because {n}."] * (n < len(folds)))
        for n in range(sum(folds))
    ]
    assert summary(read_liar(folder, {})) == expected * 3


def test_the_sample_is_repaired(sample):
    claims = {claim.id: claim for claim in read_liar(sample / "liar_plus", {}).claims}
    assert len(claims) == 150
    assert claims["liar-90042"].claim == "Burglaries in Colworth are down by a third since 2015."
    assert claims["liar-90042"].documents[0].text.startswith("Colworth police recorded 1,200 burglaries")
    assert [claim.id for claim in claims.values() if not claim.documents] == ["liar-90095", "liar-90096"]


@pytest.mark.parametrize(
    ("separator", "ending", "encoding"), [(",", "\r\n", "utf-8-sig"), (";", "\n", "utf-8"), ("\t", "\r\n", "utf-8")]
)
def test_a_file_saved_by_a_spreadsheet_reads_the_same(sample, separator, ending, encoding):
    folder = sample / "liar_plus"
    expected = summary(read_liar(folder, {}))
    for path in folder.glob("*.tsv"):
        rows = list(csv.reader(io.StringIO(path.read_text()), delimiter="\t"))
        rows = [[number, claim_id, label.upper().replace("-", " "), *rest] for number, claim_id, label, *rest in rows]
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator, lineterminator=ending).writerows(
                [["LIAR-PLUS"], [], *rows, [""] * 16]
            )
    assert summary(read_liar(folder, {})) == expected


def test_the_json_lines_release_is_repaired_too(sample):
    folder = sample / "liar_plus"
    (folder / "test2.tsv").unlink()
    claims = ['"Opens.', 'Folded ""in"".', 'Closes."""', '"Says ""fourth""."', "Fifth."]
    rows = zip(claims, [None, None, "First.", "Second.", "Third."], strict=True)
    records = [
        {"json_file_id": f"{n}.json", "label": "true", "claim": claim, "topics": [], "justification": justification}
        for n, (claim, justification) in enumerate(rows)
    ]
    (folder / "test2.jsonl").write_text("\n".join(map(json.dumps, records)))
    found = [claim for claim in read_liar(folder, {}).claims if claim.split == "test"]
    assert [claim.claim for claim in found] == ["Opens.", 'Folded "in".', "Closes.", 'Says "fourth".', "Fifth."]
    assert [[d.text for d in claim.documents] for claim in found] == [["First."], ["Second."], ["Third."], [], []]


def test_an_unknown_rating_names_its_row_and_can_be_mapped(sample):
    folder = sample / "liar_plus"
    replace_in(folder / "val2.tsv", "90098.json\thalf-true", "90098.json\tHalf Ture")
    with pytest.raises(InputError, match=r'val2.tsv, row 2: rating "Half Ture" is not one of true, mostly-true'):
        read_liar(folder, {})
    claims = {claim.id: claim for claim in read_liar(folder, {"half-ture": "half-true"}).claims}
    assert claims["liar-90098"].source_rating == "half-true"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "row 24: the file stops in the middle of a sentence"),
        (lambda text: text[: text.rindex("\tOrvane\t")], "row 24: found 7 columns, expected 16"),
        (lambda text: "\n".join("\t".join(line.split("\t")[1:15]) for line in text.splitlines()), "found 14 columns"),
        (lambda text: "", "is empty"),
    ],
)
def test_a_damaged_file_is_refused(sample, damage, message):
    path = sample / "liar_plus" / "val2.tsv"
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        read_liar(path.parent, {})


def test_a_spelling_or_a_rating_that_yaml_reads_as_no_text_still_maps():
    assert IngestSettings(ratings={"correct": True, 0: False}).ratings == {"correct": "true", "0": "false"}


def test_a_split_that_is_smaller_than_the_published_one_is_named():
    splits = ["train"] * 10_269 + ["validation"] * 1_284 + ["test"] * 600
    (said,) = liar_shortfalls(splits, "cpu")
    assert said.startswith("LIAR-PLUS's test split has 600 of the published 1,283 claims.")
    assert liar_shortfalls(splits, "sample") == []
