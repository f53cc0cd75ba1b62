"""Versions of today's format whose code, fields or libraries are not the installed ones."""

import json

import pytest

import claimline
from claimline.checking import carried_code
from claimline.evaluation.comparison.measures import MEASURES
from claimline.flows.planning import make_plan
from claimline.flows.promoting import Promoter
from claimline.flows.recording import record_files
from claimline.registry.connection import Registry
from claimline.registry.publishing import publish
from claimline.registry.versions import find_version, manifest_of
from programs import linked_copy, replace_in, set_params

pytestmark = pytest.mark.filterwarnings("ignore:.*learned from invented data")
FERRY = ("The ferry carries 900 people a day.", "The ferry carries 200 people a day.")


@pytest.fixture
def registry(upgraded, tmp_path):
    return Registry.open(None, linked_copy(upgraded.workspace, tmp_path / "workspace"))


@pytest.fixture
def manifest(registry):
    return manifest_of(registry, find_version(registry, 3))


def test_a_version_that_differs_only_by_a_fault_in_its_verdicts_code_is_not_promoted(registry):
    # The sample has too few validation claims to tell a loss from chance.
    set_params(registry.workspace, promotion={"margin": 0.02, "chance": 0})
    plan, bundle = make_plan(registry.workspace, []), registry.workspace / "models/bundle"
    verifier = bundle / "code/claimline/methods/reading/verifier.py"
    replace_in(verifier, "chances.tolist()", "[0.01, 0.01, 0.01, 0.97]")
    replace_in(bundle / "claimline.json", '"digest": "', '"digest": "faulty')
    published = publish(registry, bundle, {}, {}, lambda: record_files(plan, None))
    decision = Promoter(plan, registry).decide(published.version, None)
    probes = next(each for each in decision.comparisons if each.measure == MEASURES["probe"])
    assert (decision.promoted, probes.ours, probes.holds, decision.quarantined) == (False, 0, False, [])


def test_a_field_that_a_version_lacks_is_null(registry, manifest):
    whole = claimline.load(registry=registry.workspace).check(*FERRY)
    described = json.loads(manifest.read_text())
    described["fields"].remove("probabilities")
    manifest.write_text(json.dumps(described))
    assert claimline.load(registry=registry.workspace).check(*FERRY) == whole | {"probabilities": None} != whole


def test_the_installed_code_answers_in_process_unless_it_was_replaced_since_its_import(manifest, monkeypatch):
    code = manifest.parents[1] / "code" / "claimline"
    assert carried_code._is_imported(code)
    monkeypatch.setattr(claimline, "_IMPORTED_AT", 0)
    assert not carried_code._is_imported(code)


def test_other_versions_of_the_libraries_are_named(registry, manifest):
    replace_in(manifest, '"transformers==', '"transformers==0.')
    with pytest.warns(UserWarning, match="was made with transformers==0"):
        claimline.load(registry=registry.workspace)
