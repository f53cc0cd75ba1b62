import sys

from claimline.registry.bundling import copy_code
from programs import run

INFER = """
import sys
from pathlib import Path
from claimline.inference.models import nli
from claimline.inference import runtime

print(nli.__file__)
print(nli.Nli(Path(sys.argv[1]), runtime.Runtime()).infer([("Fares rose.", "Fares fell.")])[0].stance.value)
"""


def test_the_code_that_a_model_carries_runs_and_has_no_lessons(pretrained, tmp_path):
    copy_code(tmp_path)
    module, stance = run(sys.executable, "-c", INFER, pretrained("nli"), cwd=tmp_path).stdout.splitlines()
    assert (module, stance) == (str(tmp_path / "claimline/inference/models/nli.py"), "refutes")
    assert not list(tmp_path.rglob("*.jsonl"))
