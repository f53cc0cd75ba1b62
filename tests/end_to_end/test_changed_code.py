"""A developer changes the code, and the workspace trains again."""

import json
import sys
from types import SimpleNamespace

import pytest

import claimline
from installed import copy_of_package
from programs import linked_copy, replace_in, run, set_params

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*learned from invented data")]
FERRY = ("The ferry carries 900 people a day.", "The ferry carries 200 people a day.")
FIELD = """
def documents_read(batch):
    return [len({sentence.document for sentence in each.case.sentences}) for each in batch.findings]
"""
ASK = f"""
import json, claimline
print(json.dumps([claimline.load(number).check(*{FERRY}) for number in (1, 2)]))
"""


@pytest.fixture(scope="module")
def changed(trained, tmp_path_factory):
    """The same data, under code that has a new result field, and a verdict that swaps `true` and `false`."""
    folder = tmp_path_factory.mktemp("changed")
    workspace, package = linked_copy(trained.workspace, folder / "workspace"), copy_of_package(folder / "site")
    replace_in(package / "methods/reading/verifier.py", "chances.tolist()", "chances[[2, 1, 0, 3]].tolist()")
    (package / "checking/fields/reading.py").write_text(FIELD)
    declaration = '    documents_read: Annotated[int | None, Computed("reading", ("detector",))]\n'
    replace_in(package / "checking/results.py", "    model: str\n", f"{declaration}    model: str\n")
    # The sample has too few validation claims to tell a loss from chance.
    set_params(workspace, promotion={"chance": 0})

    def python(*arguments):
        return run(sys.executable, *arguments, cwd=workspace, PYTHONPATH=str(package.parent)).stdout

    return SimpleNamespace(
        workspace=workspace,
        summary=json.loads(python("-m", "claimline", "run", "--json")),
        results=json.loads(python("-c", ASK)),
    )


def test_a_fault_in_the_verdicts_code_yields_a_version_that_is_not_promoted(changed):
    assert (changed.summary["published"]["version"], changed.summary["published"]["champion"]) == (2, 1)
    reason = changed.summary["decision"]["reason"]
    assert (reason.startswith("it fell short"), reason.endswith("after a change in the code")) == (True, True)


def test_a_version_keeps_its_answers_and_is_null_in_a_field_that_came_later(trained, changed):
    before, (first, second) = claimline.load(registry=trained.workspace).check(*FERRY), changed.results
    assert first == before | {"documents_read": None}
    assert second["probabilities"]["true"] == before["probabilities"]["false"] != before["probabilities"]["true"]
    assert second["documents_read"] == 1
    signatures = [path.read_text() for path in changed.workspace.glob("mlartifacts/**/MLmodel")]
    assert sum("documents_read" in signature for signature in signatures) == 2
