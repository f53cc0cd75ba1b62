"""Promotion, rollback and pruning in a real registry. A version's answers are chosen, to make it better or worse."""

import json
import shutil
from types import SimpleNamespace

import pytest

from claimline.checking.manifest import CHAIN, COMPONENTS
from claimline.config.params import Params
from claimline.corpora.incoming.ledger import Ledger
from claimline.evaluation.comparison.floor import Lead
from claimline.evaluation.comparison.measures import MEASURES, rows_of
from claimline.evaluation.comparison.screening import Agreement, Screening
from claimline.evaluation.comparison.settings import PromotionSettings
from claimline.evaluation.sari import sari
from claimline.flows.promoting import Promoter
from claimline.flows.workspace.releases import released_rows
from claimline.registry.champions import crown
from claimline.registry.connection import Registry
from claimline.registry.frozen_set import FrozenSet
from claimline.registry.promotion import Contest
from claimline.registry.provenance import Batch, Code, Lineage
from claimline.registry.records import HELD_OUT, LINEAGE, lineage_of, store
from claimline.registry.terms import corpus_terms
from claimline.registry.versions import aliases_of, find_version
from programs import set_params
from trials import answers_with

LEADS = (Lead(control="majority", claims=500, gain=0.2),)


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registry")
    client = Registry.open(None, folder, create=True).client
    for name in (CHAIN, *COMPONENTS):
        client.create_registered_model(name)
    return folder / "mlflow.db"


def batch_of(rows):
    """Each row has its split, or is "replaced". "a+x" is the row "a" with a correction."""
    return Batch(
        splits={row: fate for row, fate in rows.items() if fate != "replaced"},
        set_aside={},
        replaced=[row for row, fate in rows.items() if fate == "replaced"],
        uncorrected={row: row.partition("+")[0] for row in rows if "+" in row},
    )


class Team:
    def __init__(self, workspace):
        self.workspace, self.registry, self.wrong = workspace, Registry.open(None, workspace), {}
        self.held_out = workspace / "held_out.parquet"
        answers_with().to_parquet(self.held_out)

    def register(self, wrong=0, profile="cpu", beams=6, terms=None, corpora=(), **batches):
        number = len(self.wrong) + 1
        self.wrong[number], run = wrong, self.registry.start_run("publish")
        lineage = Lineage(
            sources={},
            batches={f"{name}.csv": batch_of(rows) for name, rows in batches.items()},
            parameters={"edit": {"beams": beams}, "terms": terms or {}},
            changed_parameters={},
            code=Code(version="1", commit=None, stages={}),
            base_models={},
            gates={},
            prefect_run=None,
            terms=list(map(corpus_terms, corpora)),
        )
        store(self.registry, run, {LINEAGE: lineage.model_dump_json().encode(), HELD_OUT: self.held_out.read_bytes()})
        tags = {"digest": str(number), "profile": profile} | {f"component.{name}": str(number) for name in COMPONENTS}
        for name in (*COMPONENTS, CHAIN):
            (folder := self.workspace / "weights" / f"{name}-{number}").mkdir(parents=True)
            (folder / "weights").write_bytes(b"1234")
            self.registry.client.create_model_version(name, folder.as_uri(), run, tags)
        return number

    def decide(self, number, leads=LEADS, **settings):
        def examine(version, sets):
            answers = answers_with(probe=range(self.wrong[int(version.version)]))
            return [answers[answers["kind"].map(rows_of).isin(claims["kind"])] for claims in sets]

        def screen(_, files):
            """The first word of a file's name says how its ratings agree with the verdicts."""
            values = {name: {"bad": 0, "low": 0.2}.get(name[:3], 0.6) for name in files}
            return [
                Screening(file=name, agreement=Agreement(claims=300, value=value, error=0.06), least=0.4)
                for name, value in values.items()
            ]

        trial = (self.held_out, PromotionSettings(**settings), examine, Params().models.edit_judge, screen)
        return Contest(self.registry, *trial, leads, released_rows(self.workspace)).decide(number, None)

    def offer(self, *arguments, **options):
        return self.decide(self.register(*arguments, **options))

    @property
    def champions(self):
        """Of all four models."""
        return {int(aliases_of(self.registry, name)["champion"]) for name in (CHAIN, *COMPONENTS)}


@pytest.fixture
def team(workspace, database):
    shutil.copy(database, workspace)
    return Team(workspace)


def held_by(decision):
    return {held.file: held.rows for held in decision.quarantined}


def test_of_several_new_files_the_scrambled_one_alone_is_quarantined_even_if_no_margin_fails(team, cli):
    team.offer(0, bad={"a": "train"})
    decision = team.offer(0, bad={"a": "train", "b": "train", "c": "test"}, week={"d": "train"}, bad_idle={"e": "test"})
    assert (decision.promoted, held_by(decision), team.champions) == (False, {"bad.csv": ["b", "c"]}, {1})
    assert "the ratings of bad.csv agree with the champion's verdicts no better than chance" in cli("models").out
    shown = cli("lineage", "challenger").out
    assert ("BAD      agreement 0.00" in shown, "passes   agreement 0.60" in shown) == (True, True)


def test_a_worse_parameter_is_named_and_quarantines_nothing(team):
    team.offer(0)
    decision = team.offer(60, beams=1, week={"a": "train"})
    assert (decision.promoted, held_by(decision)) == (False, {})
    assert decision.reason.endswith("after a change in edit.beams")


def test_a_partly_wrong_or_hard_file_is_quarantined_only_for_a_loss_that_nothing_else_explains(team):
    files = {"low": {"a": "train"}, "week": {"b": "train"}}
    team.offer(0)
    assert held_by(team.offer(60, beams=1, **files)) == {}
    assert held_by(team.offer(60, **files)) == {"low.csv": ["a"]}
    assert team.offer(0, **files).promoted


def test_a_released_file_is_not_quarantined_again(team, cli):
    team.offer(0)
    Ledger().holding(team.offer(0, bad={"a": "train"}).quarantined).write(team.workspace)
    cli("release", "bad.csv")
    assert held_by(team.offer(60, beams=1, bad={"a": "train"})) == {}
    assert held_by(team.offer(60, bad={"a": "train"})) == {}
    assert team.decide(2).promoted


def test_replaced_rows_are_held_too_but_no_rating_that_the_champion_learned(team):
    team.offer(0, week={"a": "train", "b+x": "train", "c": "train"})
    bad = {"a": "replaced", "b": "replaced", "c+x": "train", "d+x": "replaced", "e+x": "train", "f": "train"}
    assert held_by(team.offer(0, bad=bad)) == {"bad.csv": ["e", "f", "d"]}


def test_new_corrections_of_learned_ratings_are_not_screened(team):
    team.offer(0, bad={"a": "train"})
    decision = team.offer(0, bad={"a+x": "train"})
    assert (decision.promoted, decision.screenings) == (True, [])


@pytest.mark.parametrize("command", [("release", "bad.csv"), ("promote", "2")])
def test_replaced_and_corrected_rows_are_counted_once_and_released_with_their_file(team, cli, command):
    bad = {"a+x": "replaced", "b+x": "train", "c+x": "train"}
    team.offer(0)
    Ledger().holding(team.offer(0, bad=bad).quarantined).write(team.workspace)
    assert ("bad.csv: 3 rows" in cli("release").out, "bad.csv: 3 rows" in cli("lineage", "2").out) == (True, True)
    cli(*command)
    assert (Ledger.read(team.workspace).quarantined, team.offer(0, bad=bad).promoted) == ([], True)


def test_a_row_that_the_champion_only_saw_replaced_can_be_held(team):
    team.offer(0, bad={"a": "replaced"}, week={"b": "train"})
    held = team.offer(0, bad={"a": "train"}).quarantined
    assert (held[0].rows, lineage_of(team.registry, find_version(team.registry, 1)).frees(held)) == (["a"], {"b"})


def test_a_champion_that_the_terms_rule_out_still_screens_new_files_and_an_invented_one_does_not(team):
    files, commercial = {"bad": {"a": "train"}, "low": {"b": "train"}}, {"commercial": True}
    team.offer(0, "sample")
    assert team.offer(0, bad_old={"c": "train"}).promoted
    for leads in (LEADS, [Lead(control="majority", claims=500, gain=0)]):
        decision = team.decide(team.register(terms=commercial, **files), leads)
        assert (decision.promoted, held_by(decision)) == (False, {"bad.csv": ["a"]})
    decision = team.offer(terms=commercial, low=files["low"])
    assert (decision.promoted, [each.file for each in decision.screenings]) == (True, ["low.csv"])


def test_a_first_real_version_without_controls_is_not_promoted(team):
    decision = team.decide(team.register(), [])
    assert (decision.promoted, decision.reason.endswith("test claims (no real corpus has any)")) == (False, True)


def test_a_first_real_version_must_beat_its_controls(team, cli):
    leads = [Lead(control="majority", claims=500, gain=0.2), Lead(control="tfidf", claims=500, gain=-0.03)]
    decision = team.decide(team.register(), leads)
    assert decision.reason == "it does not beat its own controls on the test claims (-0.030 against tfidf)"
    assert aliases_of(team.registry, CHAIN) == {"challenger": "1"}
    assert "`claimline promote VERSION` makes one the champion" in cli("check", "Fares rose.").err
    assert "FAILS    -0.030 over tfidf" in cli("lineage", "1").out
    assert team.decide(team.register(0, "sample"), leads).promoted
    assert not team.decide(team.register(), leads).promoted
    assert team.decide(team.register(), leads[:1]).promoted


def test_a_champion_that_the_terms_rule_out_is_no_rival_and_sets_no_mark(team):
    commercial = {"commercial": True}
    team.offer(0)
    assert "corpora that terms.commercial rules out, and it beat" in team.offer(90, terms=commercial).reason
    assert {each.rival for each in team.offer(90, terms=commercial).comparisons} == {2}
    assert (team.offer(200, terms=commercial).promoted, team.offer(200).promoted, team.champions) == (False, False, {3})


def test_promote_and_rollback_warn_of_a_version_that_the_terms_rule_out(team, cli):
    team.register(corpora=["liar_plus", "vitaminc"])
    team.register(corpora=["vitaminc"], terms={"commercial": True})
    team.register()
    team.register(profile="sample")
    assert cli("promote", "1").err == ""
    set_params(team.workspace, terms={"commercial": True})
    assert cli("promote", "2").err == ""
    back = cli("rollback", "--json")
    assert "Warning: claimline/1 learned from liar_plus, which terms.commercial rules out." in back.err
    assert (back.code, json.loads(back.out)["champion"]) == (0, 1)
    assert "claimline/3 may have learned from corpora that terms.commercial rules out" in cli("promote", "3").err
    assert cli("promote", "4").err == ""
    set_params(team.workspace, terms={"commercial": "perhaps"})
    assert ("could not be held against terms.commercial" in cli("rollback").err, team.champions) == (True, {3})


def test_a_worse_version_stays_a_challenger_with_its_reason_and_its_sound_files_stay_in(team, cli):
    team.offer(0)
    decision = team.offer(60, week={"a": "train"})
    assert (decision.promoted, team.champions, aliases_of(team.registry, CHAIN)["challenger"]) == (False, {1}, "2")
    assert (held_by(decision), "no new file is shown to be the cause (week.csv)" in decision.reason) == ({}, True)
    assert "probes, share right: 0.900 against version 1's 1.000" in cli("models").out
    assert "FAILS    0.900 against 1.000 (version 1)" in cli("lineage", "challenger").out
    assert team.decide(2, margin=0.2).promoted
    assert aliases_of(team.registry, CHAIN) == {"champion": "2"}


def test_small_losses_cannot_add_up_even_after_pruning(team, cli):
    assert [team.offer(wrong).promoted for wrong in (20, 0, 8, 11)] == [True] * 4
    assert cli("prune").code == 0
    decision = team.offer(16)
    assert [(comparison.frozen, comparison.rival) for comparison in decision.comparisons if not comparison.holds] == [
        (True, 2)
    ]
    assert team.decide(5, frozen_from=4).promoted


def frozen_rivals(decision):
    return {each.measure: (each.rival, each.theirs) for each in decision.comparisons if each.frozen}


def test_a_champions_frozen_answers_are_never_replaced(team):
    team.offer(0), team.offer(90)
    team.wrong[1] = 90
    decision = team.offer(90)
    assert (decision.promoted, frozen_rivals(decision)[MEASURES["probe"]]) == (False, (1, 1.0))


def test_a_new_measure_joins_the_frozen_set_with_the_first_champion_that_has_it(team, monkeypatch):
    with monkeypatch.context() as earlier_release:
        for kind in ("reference", "confidence"):
            earlier_release.delitem(MEASURES, kind)
        answers_with().to_parquet(team.held_out)
        team.offer(0), team.offer(0)
    answers_with().to_parquet(team.held_out)
    third, fourth = (frozen_rivals(team.offer(0)) for _ in range(2))
    assert (MEASURES["reference"] in third, third[MEASURES["confidence"]]) == (False, (2, 1.0))
    assert fourth[MEASURES["reference"]] == (3, 1.0)


def test_an_earlier_releases_frozen_answers_are_read_as_they_are_scored_today(team):
    old = answers_with(3).assign(claim="Fares rose by 9% in May.", judge="judge")
    old.loc[old["kind"] == "reference", "gold"] = "Fares rose by 4% in May."
    old.to_parquet(team.held_out)
    first = find_version(team.registry, team.register())
    old.loc[old["id"] == "reference-0", ["predicted", "score"]] = ["", 0.0]
    old.loc[old["id"] == "verdict-0", "predicted"] = "unverified"
    store(team.registry, first.run_id, {"frozen-1.parquet": old.drop(columns="claim").to_parquet()})
    scores = FrozenSet(team.registry, first, [], "judge").answers_of(first).set_index("id")["score"]
    unedited = sari("Fares rose by 9% in May.", "Fares rose by 9% in May.", "Fares rose by 4% in May.") / 100
    assert (scores["reference-0"], unedited > 0, "verdict-0" in scores) == (unedited, True, False)


def test_corrections_that_another_judge_scored_are_not_compared(team):
    team.offer(0), team.offer(0)
    frozen = FrozenSet(team.registry, first := find_version(team.registry, 1), [], "another")
    assert set(frozen.unanswered_by(first)["kind"]) == {"correction"}


def test_a_run_with_nothing_new_undoes_neither_promote_nor_rollback(team, cli):
    team.offer(10), team.offer(0), team.offer(0)
    assert json.loads(cli("rollback", "--json").out)["champion"] == 2
    assert (team.decide(3), team.champions) == (None, {2})
    cli("rollback")
    assert (cli("rollback").code, team.champions) == (2, {1})

    assert not team.offer(40).promoted
    team.register(500)
    cli("promote", "5")
    assert (team.decide(4).promoted, team.decide(1), team.champions) == (False, None, {5})
    events = [entry["event"] for entry in json.loads(cli("lineage", "2", "--json").out)["history"]]
    assert events[2:] == ["became champion by a rollback from version 3", "rolled back"]


def test_a_pruned_champion_that_is_registered_again_does_not_undo_its_rollback(team, cli):
    team.offer(10), team.offer(0)
    cli("rollback")
    team.registry.client.set_model_version_tag(CHAIN, team.register(0), "digest", "2")
    assert (team.decide(3), team.champions) == (None, {1})


def test_an_old_decision_never_quarantines_what_the_champion_learned_from(team, monkeypatch):
    team.offer(0)
    bad = {"r": "replaced", "a+x": "train"}
    team.offer(0, bad=bad, bad_too={"b": "train"})
    crown(team.registry, find_version(team.registry, team.register(0, bad=bad)), "by hand")
    monkeypatch.setattr("claimline.flows.promoting.HELD_OUT_TABLE", team.held_out)
    (team.workspace / "reports").mkdir()
    (team.workspace / "reports/metrics.json").write_text("{}")
    monkeypatch.setattr("claimline.flows.promoting.leads_in", lambda _: LEADS)
    Promoter(SimpleNamespace(workspace=team.workspace, params=Params()), team.registry).decide(2, None)
    assert [held.file for held in Ledger.read(team.workspace).quarantined] == ["bad_too.csv"]


def test_promote_and_release_end_a_quarantine(team, cli):
    team.offer(0)
    held = [team.offer(90, **{f"bad_{name}": {name: "train"}}).quarantined[0] for name in ("one", "two")]
    Ledger().holding(held).write(team.workspace)
    assert "bad_one.csv: 1 rows came with version 2, and the ratings of" in cli("release").out
    assert cli("release", "three.csv").code == 2
    assert json.loads(cli("release", "data/incoming/bad_one.csv", "--json").out)["released"] == ["bad_one.csv"]
    assert json.loads(cli("promote", "challenger", "--json").out)["released"] == ["bad_two.csv"]
    assert (cli("release").out, team.champions) == ("Nothing is in quarantine.\n", {3})


def test_a_model_of_invented_data_never_displaces_a_real_one_and_never_bars_one(team):
    assert [team.offer(*offer).promoted for offer in ((0, "sample"), (99, "cpu"), (0, "sample"), (99, "cpu"))] == [
        True,
        True,
        False,
        True,
    ]


def test_the_other_aliases_follow_the_champion_after_a_kill(team):
    team.offer(0)
    team.registry.client.set_registered_model_alias(CHAIN, "champion", team.register(0))
    assert (team.decide(2), team.champions) == (None, {2})


def test_prune_spares_the_champion_its_predecessor_and_every_account(team, cli):
    for beams, wrong in enumerate((0, 0, 0, 90, 90), 1):
        team.offer(wrong, beams=beams)

    def weights():
        return sorted({int(path.parent.name[-1]) for path in team.workspace.glob("weights/*/*")})

    assert sum(item["bytes"] for item in json.loads(cli("prune", "--dry", "--json").out)["freed"]) == 32
    assert weights() == [1, 2, 3, 4, 5]
    cli("prune")
    assert weights() == [2, 3, 5]
    assert "were pruned" in cli("promote", "1").err
    assert json.loads(cli("lineage", "1", "3", "--json").out)["changes"]["parameters"] == {"edit.beams": [1, 3]}
    assert (cli("rollback").code, cli("rollback").code, team.champions) == (0, 2, {2})
