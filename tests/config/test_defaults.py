"""params.yaml under a later release, with other defaults and other names."""

import json
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.config import defaults
from claimline.config.migrations import MIGRATIONS, renamed
from claimline.config.params import profile_values
from claimline.config.params_file import keep_as_chosen, load_params, update_params
from claimline.config.profiles import PROFILES
from claimline.errors import InputError
from programs import replace_in


@pytest.fixture
def file(workspace):
    return workspace / "params.yaml"


@pytest.fixture
def release(monkeypatch):
    """Gives the sample profile other defaults."""
    return lambda **sections: monkeypatch.setitem(PROFILES, "sample", sections)


def test_choices_stay_the_rest_follow_and_run_says_which_once(workspace, file, release, cli):
    replace_in(file, "beams: 6", "beams: 4")
    replace_in(file, "words: 130", "words: 90")
    before = file.read_text()
    release(edit={"beams": 8}, retrieve={"sentences": 5})

    def said():
        return [line for line in cli("run", "ingest_liar", "--dry").err.splitlines() if line.startswith("params.yaml")]

    assert said() == [
        "params.yaml: retrieve.sentences follows its default, from 12 to 5.",
        "params.yaml: edit.beams stays 4, as you set it. Its default is now 8.",
    ]
    assert file.read_text() == before.replace("sentences: 12", "sentences: 5")
    assert [path.read_text() for path in workspace.glob("params.yaml.*.old")] == [before]
    assert said() == []


def test_a_deleted_line_hands_a_choice_back_and_comments_are_kept(file, release):
    replace_in(file, "beams: 6", "beams: 4  # mine")
    replace_in(file, "  words: 130\n", "")
    release(shorten={"words": 50})
    assert (update_params(file).shorten.words, "beams: 4  # mine" in file.read_text()) == (50, True)
    release(shorten={"words": 60})
    assert update_params(file).shorten.words == 60


def test_restored_values_count_as_choices(file, release):
    release(edit={"beams": 8})
    keep_as_chosen(file)
    assert update_params(file).edit.beams == 6


def test_only_reading_changes_no_file(workspace, file, release):
    before = file.read_text()
    release(edit={"beams": 8})
    assert (load_params(file).edit.beams, file.read_text(), list(workspace.glob("*.old"))) == (8, before, [])


@given(st.lists(st.integers(2, 5), min_size=2, max_size=6), st.integers(2, 5))
def test_through_any_releases_a_choice_stays_and_an_untouched_value_is_the_default(beams, chosen):
    def under(default):
        values = profile_values("sample")
        values["edit"]["beams"] = default
        return values

    for start in {beams[0], chosen}:
        given_values, record = under(start), under(beams[0])
        for default in beams[1:]:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(defaults, "profile_values", lambda _, default=default: under(default))
                record, _ = defaults.follow_defaults(given_values, deepcopy(record))
            assert given_values["edit"]["beams"] == (default if start == beams[0] else chosen)


def test_renamed_and_removed_parameters_are_migrated_a_step_at_a_time(workspace, file, monkeypatch, release):
    """The workspace is of a format in which edit.beams had another name, and so had edit."""
    replace_in(file, "  beams: 6", "  width: 4\n  gone: 1")
    replace_in(file, "\nedit:", "\ncorrect:")
    record = json.loads((workspace / defaults.RECORD).read_text())
    record["correct"] = record.pop("edit")
    record["correct"]["width"] = record["correct"].pop("beams")
    defaults.record_defaults(workspace, record)
    with pytest.raises(InputError, match="correct is not a parameter"):
        update_params(file)

    steps = [renamed("correct", "edit"), renamed("edit.width", "edit.beams"), renamed("edit.gone", None)]
    monkeypatch.setattr(MIGRATIONS, "steps", [*MIGRATIONS.steps, *steps])
    release(edit={"tries": 2})
    params = update_params(file)
    assert (params.format, params.edit.beams, params.edit.tries) == (6, 4, 2)
    assert load_params(file) == params


def test_a_step_that_fails_leaves_the_file_as_it_was(workspace, file, monkeypatch):
    before = file.read_text()
    monkeypatch.setattr(MIGRATIONS, "steps", [*MIGRATIONS.steps, renamed("edit.beams", None), lambda _: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        update_params(file)
    assert file.read_text() == before
