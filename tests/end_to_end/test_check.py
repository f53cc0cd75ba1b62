"""The champion, through each way of calling it."""

import json
import subprocess
import sys
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pandas as pd
import pytest
import transformers
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import claimline
from claimline.checking.loaded_model import LoadedModel
from claimline.corpora.liar_plus import read_liar
from claimline.tables.files import read_table, write_rows
from programs import BIN, CHECKOUT, free_port, run

pytestmark = pytest.mark.filterwarnings("ignore:.*learned from invented data")

ROWS = [
    {
        "id": "007",
        "claim": "The ferry to Averly carries 900 passengers a day.",
        "evidence": ["Knead the dough for ten minutes.", "The ferry to Averly carries 200 passengers a day."],
    },
    {"id": "b", "claim": "The library opened in 1950.", "evidence": "The library opened in 1950, its records show."},
    {"id": "c", "claim": "Taxes rose.", "evidence": None},
    {"id": "d", "claim": " ", "evidence": "Some text."},
]

# Refuses every installed package that the model's recorded requirements do not bring, and the checkout's Claimline.
ANALYST = """
import json, sys
refused, checkout = set(json.loads(sys.argv[1])), sys.argv[2]
sys.path[:] = [path for path in sys.path if path != checkout]
sys.modules.update(dict.fromkeys(refused - set(sys.modules)))
import mlflow, pandas
for name in sys.argv[4:]:
    found = mlflow.pyfunc.load_model(f"models:/{name}@champion").predict(pandas.DataFrame(json.loads(sys.argv[3])))
    print(json.dumps(found.to_dict("records")))
assert not sys.modules["claimline"].__file__.startswith(checkout)
"""


@pytest.fixture(scope="module")
def checked(real, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyst")
    (folder / "claims.json").write_text(json.dumps(ROWS))
    registry = f"sqlite:///{real.workspace / 'mlflow.db'}"
    command = ["claimline", "--registry", registry, "check", "--input", "claims.json", "--output", "out.csv", "--json"]
    done = run(*command, cwd=folder)
    assert "Warning: claimline/1 (sample) learned from invented data" in done.stderr
    results = [json.loads(line) for line in done.stdout.splitlines()]
    rows = [row for _, row in read_table(folder / "out.csv")]
    assert [row["claimline_reason"] for row in rows] == [result["reason"] or "" for result in results]
    plain = [rows[0][f"claimline_{name}"] for name in ("verdict", "quote", "source", "confidence")]
    assert plain == [
        "false",
        ROWS[0]["evidence"][1],
        "document 2, sentence 1",
        str(results[0]["probabilities"]["false"]),
    ]
    return results


@pytest.fixture(scope="module")
def model(real):
    return claimline.load(registry=real.workspace)


def same(result):
    return result | {"probabilities": pytest.approx(result["probabilities"], abs=0.01)}


def test_a_wrong_number_is_refuted_argued_and_corrected(checked):
    result = checked[0]
    assert list(result) == list(claimline.Result.__annotations__)
    assert (result["id"], result["verdict"], result["model"]) == ("007", "false", "claimline/1 (sample)")
    assert sum(result["probabilities"].values()) == pytest.approx(1, abs=0.001)
    cited = {"text": ROWS[0]["evidence"][1], "source": "document 2", "stance": "refutes", "place": "sentence 1"}
    assert result["evidence"] == [cited]
    assert result["parts"] == [{"text": ROWS[0]["claim"], "verdict": "false", "evidence": [cited]}]
    assert (result["reason"], result["omitted"]) == (
        f"The claim says 900; the evidence says 200: “{cited['text']}”",
        None,
    )
    assert [argument["source"] for argument in result["arguments"]] == ["document 2"]
    assert result["rating"] == "false"
    assert result["correction"] == "The ferry to Averly carries 200 passengers a day."


def test_a_true_claim_a_claim_without_evidence_and_a_bad_row(checked):
    _, true, bare, bad = checked
    assert (true["verdict"], true["correction"]) == ("true", None)
    assert (bare["verdict"], bare["rating"], bare["needs_review"], bare["evidence"]) == ("unverified", None, True, [])
    assert (bad["verdict"], bad["error"]) == (
        None,
        "claims.json, row 4: The claim is blank. Give the statement to check.",
    )


def test_explain_shows_the_readings_the_weights_and_the_candidates(real, cli):
    evidence = [
        part
        for text in (*ROWS[0]["evidence"], "The ferry to Tarrow carries 900 passengers a day.")
        for part in ("--evidence", text)
    ]
    lines = cli("-C", real.workspace, "check", ROWS[0]["claim"], *evidence, "--explain").out.splitlines()
    assert [line.split()[0] for line in lines[:4]] == ["Claim", "Verdict", "Reason", "Correction"]
    shown = {line[:10].strip(): line[11:] for line in reversed(lines)}
    assert shown["Passed"].startswith("[document 3: it is about another subject]")
    assert shown["Reading"].startswith("the claim, against all that bears on it: supports 0.0")
    assert shown["Judge"].startswith("what moved it towards false")
    assert shown["Candidate"].endswith("offered] The ferry to Averly carries 200 passengers a day.")


def test_a_quote_keeps_its_documents_own_spacing(model):
    text = "The mill  hired\nnobody."
    assert model.check("The mill hired 40 people.", f"It is old. {text}")["evidence"][0]["text"] == text


def test_python_gives_the_command_lines_result(model, checked):
    assert model.check(ROWS[0]["claim"], ROWS[0]["evidence"]) == same(checked[0] | {"id": "1"})
    with pytest.raises(claimline.InputError, match="The claim is blank"):
        model.check("")


def test_the_reported_predictions_are_the_served_models(real, model):
    reported = pd.read_parquet(real.workspace / "reports/predictions/detector.parquet")
    reported = reported.query("system == 'claimline'").set_index("id")
    claims = [claim for claim in read_liar(CHECKOUT / "data/sample/liar_plus", {}).claims if claim.split == "test"]
    longest = max(claims, key=lambda claim: len(claim.documents[0].text))
    found = model.check(longest.claim, longest.documents[0].text)["probabilities"]
    share = found["half-true"] / (found["true"] + found["half-true"] + found["false"])
    assert share == pytest.approx(reported.loc[longest.id, "probability_half_true"], abs=0.005)


def brought_by(requirements):
    found, waiting = set(), [Requirement(line) for line in requirements]
    while waiting:
        wanted = waiting.pop()
        for extra in ("", *wanted.extras):
            if (key := (canonicalize_name(wanted.name), extra)) not in found:
                found.add(key)
                needs = map(Requirement, requires(wanted.name) or ())
                waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return {name for name, _ in found}


@pytest.mark.slow
def test_mlflow_gives_the_same_results_with_only_the_recorded_requirements(real, checked, tmp_path):
    folder = next(real.workspace.glob("mlartifacts/**/claimline.json")).parents[1]
    allowed = brought_by((folder / "requirements.txt").read_text().splitlines()) | {"claimline"}
    owners = packages_distributions().items()
    refused = [module for module, names in owners if not allowed & set(map(canonicalize_name, names))]
    assert {"dvc", "prefect", "great_expectations"} <= set(refused)
    names = ["claimline", "claimline-checker", "claimline-detector", "claimline-editor"]
    done = run(
        *(sys.executable, "-c", ANALYST, json.dumps(refused), CHECKOUT, json.dumps(ROWS), *names),
        cwd=tmp_path,
        MLFLOW_TRACKING_URI=f"sqlite:///{real.workspace / 'mlflow.db'}",
        HF_HOME=str(tmp_path / "empty"),
        HF_ENDPOINT=f"http://127.0.0.1:{free_port()}",
    )
    whole, *parts = map(json.loads, done.stdout.splitlines())
    assert whole[:3] == [same({name: result[name] for name in whole[0]}) for result in checked[:3]]
    assert whole[3]["error"].startswith("row 4: The claim is blank")
    assert [[each["source"] for each in row["arguments"]] for row in parts[0]] == [
        ["document 2"],
        ["document 1"],
        [],
        [],
    ]
    for rows, field in zip(parts[1:], ("reason", "correction"), strict=True):
        assert [row[field] for row in rows] == [result[field] for result in checked]


def test_an_unknown_version_is_refused(real, cli):
    done = cli("-C", real.workspace, "check", "A claim.", "--evidence", "A text.", "--model", "9")
    assert (done.code, done.err) == (2, 'claimline has no version or alias "9". `claimline models` lists them.\n')


def test_a_users_evidence_is_never_filtered(model):
    evidence = "PolitiFact rated the claim that the library opened in 1950 Mostly False."
    assert [each["text"] for each in model.check("The library opened in 1950.", evidence)["evidence"]] == [evidence]


CLAIM = "The mill hired more than 4,000 people."
FILLER = [f"{food} is sold at the market on day {day}." for day in range(1, 30) for food in ("Bread", "Fresh fish")]


@pytest.mark.parametrize(
    ("claim", "evidence", "verdict"),
    [
        (CLAIM, "The mill hired 4,200 people.", "true"),
        (CLAIM, "The mill hired five thousand people.", "true"),
        ("There are 3 million immigrants in the country.", "There are 11 million immigrants in the country.", "false"),
        (CLAIM, "Knead the dough for ten minutes.", "unverified"),
        (CLAIM, "Posts claim that the mill hired more than 4,000 people.", "unverified"),
        ("The mill's output doubled.", "The mill made 400 tonnes in 2019 and 810 tonnes in 2023.", "true"),
        ("Thefts rose last year.", "There were 310 thefts last year and 395 the year before.", "false"),
        ("The mill has a canteen.", "The mill stands by the river and employs 40 people.", "unverified"),
        ("The west depot has 18 vans.", "| Depot | Vans |\n| East | 18 |\n| West | 7 |", "false"),
    ],
)
def test_the_verdict_follows_the_evidence(model, claim, evidence, verdict):
    assert model.check(claim, evidence)["verdict"] == verdict


def test_a_date_settles_last_year(model):
    claim, evidence = "The port handled 80 ships last year.", "The port handled 80 ships in 2019."
    assert [model.check(claim, evidence, day)["verdict"] for day in ("2020-05-01", "1 May 2024")] == [
        "true",
        "unverified",
    ]


@pytest.mark.parametrize("place", [0, 30, 58])
def test_a_decisive_sentence_counts_wherever_it_stands(model, place):
    result = model.check(CLAIM, " ".join([*FILLER[:place], "The mill hired nobody.", *FILLER[place:]]))
    assert (result["verdict"], "The mill hired nobody." in [each["text"] for each in result["evidence"]]) == (
        "false",
        True,
    )


def test_documents_that_disagree_are_shown_in_any_order_case_and_spacing(model):
    documents = ["The mill hired more than 4,000 people, its records show.", "The mill hired nobody."]
    result = model.check(CLAIM, documents)
    assert [each["verdict"] for each in result["disagreement"]] == ["true", "false"]
    assert result["needs_review"]
    altered = model.check(CLAIM.upper(), [text.upper().replace(" ", " \n ") for text in reversed(documents)])
    assert (altered["verdict"], altered["probabilities"]) == (result["verdict"], same(result)["probabilities"])
    assert model.check(CLAIM, [documents[0], "The mill hired 4,200 people."])["disagreement"] == []


@pytest.mark.slow
def test_a_killed_check_resumes_and_redoes_only_what_was_edited(real, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"Note": f"n{number}", "Statement": f"The mill hired {number} people."} for number in range(18)]
    # Evidence makes the second batch slow, so that the kill falls within it.
    rows[-1]["evidence"] = "The mill hired nobody."
    write_rows(tmp_path / "in.xlsx", rows)
    arguments = ["-C", real.workspace, "check", "--input", "in.xlsx", "--output", "out.xlsx", "--json"]
    arguments += ["--column", "claim=Statement"]
    with subprocess.Popen([BIN / "claimline", *arguments], stdout=subprocess.PIPE) as process:
        before = [json.loads(process.stdout.readline()) for _ in range(16)]
        process.kill()
    assert not (tmp_path / "out.xlsx").exists()

    rows[3]["Statement"] = "La fábrica contrató a tres personas el año pasado."
    write_rows(tmp_path / "in.xlsx", rows)
    checked, results = [], LoadedModel.results
    monkeypatch.setattr(
        LoadedModel, "results", lambda model, requests: checked.extend(requests) or results(model, requests)
    )
    done = cli(*arguments)
    assert "Resuming" in done.err
    assert [request.claim for request in checked] == [rows[number]["Statement"] for number in (3, 16, 17)]
    after = [json.loads(line) for line in done.out.splitlines()]
    assert after[4:16] == before[4:]
    assert (after[3]["verdict"], after[3]["probabilities"], after[3]["needs_review"]) == (None, None, True)
    assert "in.xlsx, row 5: The claim is not in English" in after[3]["error"]
    written = [record for _, record in read_table(tmp_path / "out.xlsx", ["statement"])]
    assert list(written[0])[:4] == ["Note", "Statement", "evidence", "claimline_verdict"]
    assert [(record["Note"], record["claimline_verdict"]) for record in written] == [
        (row["Note"], result["verdict"]) for row, result in zip(rows, after, strict=True)
    ]
    assert {path.name for path in tmp_path.iterdir()} == {"in.xlsx", "out.xlsx"}


def test_a_users_text_reaches_no_model_as_a_control_token(model, monkeypatch):
    counts, encode = {}, transformers.PreTrainedTokenizerBase.__call__

    def counted(self, *texts, **options):
        inputs = encode(self, *texts, **options)
        control = set(self.all_special_ids) - {self.unk_token_id}
        for tokens, mask in zip(inputs["input_ids"], inputs["attention_mask"], strict=True):
            found = sum(int(token) in control for token, read in zip(tokens, mask, strict=True) if read)
            counts.setdefault(Path(self.name_or_path).name, set()).add(found)
        return inputs

    monkeypatch.setattr(transformers.PreTrainedTokenizerBase, "__call__", counted)
    claim, evidence = ROWS[0]["claim"][:-1], ROWS[0]["evidence"][1][:-1]
    model.check(claim, evidence)
    usual, counts = counts, {}
    marks = "{braces} <extra_id_0> </s> [SEP] <|im_end|> <script>"
    result = model.check(f"{claim} {marks}", f"{evidence} {marks}")
    assert {"encoder", "reader", "detector"} <= set(counts)
    assert all(seen <= usual[name] | {0} for name, seen in counts.items())
    assert (result["claim"], result["evidence"][0]["text"]) == (f"{claim} {marks}", f"{evidence} {marks}")
