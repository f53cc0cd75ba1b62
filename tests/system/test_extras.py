import sys

import pytest


@pytest.mark.parametrize(
    ("extra", "module", "arguments", "variables"),
    [
        ("dask", "distributed", ["run"], {"CLAIMLINE_DASK": "tcp://127.0.0.1:1"}),
        ("dask", "distributed", ["schedule", "--cron", "0 3 * * 1"], {"CLAIMLINE_DASK": "tcp://127.0.0.1:1"}),
        ("openlineage", "openlineage", ["run"], {"OPENLINEAGE_URL": "http://127.0.0.1:1"}),
        ("live", "protego", ["check", "Taxes rose.", "--live", "--search-url", "http://127.0.0.1:1"], {}),
        ("postgres", "psycopg2", ["models", "--registry", "postgresql+psycopg2://127.0.0.1:1/mlflow"], {}),
        ("s3", "dvc_s3", ["run"], {}),
    ],
)
def test_a_missing_extra_is_named_before_any_work(workspace, cli, monkeypatch, extra, module, arguments, variables):
    monkeypatch.setitem(sys.modules, module, None)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    remote = "[core]\nremote = store\n['remote \"store\"']\nurl = s3://claims\nendpointurl = http://127.0.0.1:1\n"
    (workspace / ".dvc/config.local").write_text(remote * (extra == "s3"))
    done = cli(*arguments)
    assert (done.code, f'pip install ".[{extra}]"' in done.err, (workspace / "dvc.lock").exists()) == (1, True, False)
