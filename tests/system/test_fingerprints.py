import shutil
import sys

import pytest

from claimline.system.fingerprints import PACKAGE
from programs import replace_in, run

PROGRAM = "from pathlib import Path; from claimline.flows.workspace.files import refresh; refresh(Path())"


@pytest.fixture
def changed_by(workspace, tmp_path):
    """The stages whose fingerprint changes when an installed copy of the code is edited."""
    package = shutil.copytree(PACKAGE, tmp_path / "site" / "claimline")

    def read():
        return {path.name: path.read_text() for path in (workspace / ".claimline" / "code").iterdir()}

    def edit(file, old, new):
        before = read()
        replace_in(package / file, old, new)
        run(sys.executable, "-c", PROGRAM, cwd=workspace, PYTHONPATH=str(package.parent))
        return {name for name, digest in read().items() if digest != before[name]}

    return edit


def test_a_change_of_code_reaches_only_the_stages_that_use_it(changed_by):
    assert changed_by("methods/editing/guards.py", "import re\n", "import re\nCHANGED = 1\n") == {
        "edit",
        "bundle",
        "study_editors",
    }
    assert changed_by("corpora/liar_plus.py", "import re\n", "import re\nCHANGED = 1\n") == {
        "ingest_liar",
        "study_detectors",
    }
    assert changed_by("resources/templates/page.html", "<body>", "<body >") == {"study_tables"}


def test_comments_docstrings_and_the_command_line_reach_none(changed_by):
    assert changed_by("records.py", '"""What flows', '# A comment.\n\n"""All that flows') == set()
    assert changed_by("cli/main.py", "import os\n", "import os\nCHANGED = 1\n") == set()
