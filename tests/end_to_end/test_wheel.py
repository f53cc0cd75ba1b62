import sys
import zipfile

import pandas as pd

from programs import CHECKOUT, run


def test_a_wheel_built_from_the_sdist_makes_and_runs_a_workspace(tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT, cwd=tmp_path)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["claimline"]
    assert (site / "claimline/serving/page/main.js").is_file()

    def python(*arguments):
        return run(sys.executable, *arguments, cwd=tmp_path, PYTHONPATH=str(site)).stdout

    assert python("-c", "import claimline.tasks; print(claimline.tasks.__file__)").startswith(str(site))
    python("-m", "claimline", "init", "new")
    run("dvc", "repro", "ingest_liar", cwd=tmp_path / "new", PYTHONPATH=str(site))
    assert len(pd.read_parquet(tmp_path / "new/data/liar/claims.parquet")) == 150
