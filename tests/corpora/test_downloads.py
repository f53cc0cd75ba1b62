"""`init --profile cpu` without `--data`, against a loopback server that serves the sample in the authors' layout."""

import hashlib
import zipfile
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pandas as pd
import pytest

from claimline.corpora.support import downloads
from claimline.corpora.support.catalogue import CORPORA
from claimline.errors import ClaimlineError
from claimline.system.digests import file_digest
from programs import free_port, serving


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    monkeypatch.setattr(downloads, "time", SimpleNamespace(sleep=(slept := []).append))
    return slept


@pytest.fixture
def served(sample, monkeypatch):
    with zipfile.ZipFile(sample / "paraphrases" / "tapaco_v1.0.zip", "w") as archive:
        archive.writestr("tapaco_v1.0/en.txt", "".join(f"{n // 2}\t{n}\tThe bus {n} left.\t\t\n" for n in range(200)))
    with serving(partial(SimpleHTTPRequestHandler, directory=sample)) as address:
        files = [
            (corpus, replace(item, address=f"{address}/{corpus}", sha256=file_digest(sample / corpus / item.file)))
            for corpus, item in downloads.PUBLIC_FILES
            if (sample / corpus / item.file).exists()
        ]
        monkeypatch.setattr(downloads, "PUBLIC_FILES", files)
        yield sample


def test_init_downloads_what_is_public_and_says_where_the_rest_goes(served, cli, tmp_path, monkeypatch, run_stages):
    folder = tmp_path / "new"
    done = cli("init", folder, "--profile", "cpu")
    assert done.code == 0
    for name in ("multifc", "watclaimcheck"):
        assert f"{CORPORA[name].obtain}\n  Its place is {folder / 'data' / 'sources' / name}" in done.out
    assert "LIAR-PLUS stands in" in done.out
    monkeypatch.chdir(folder)
    run_stages("ingest_liar", "ingest_paraphrases")
    assert len(pd.read_parquet("data/liar/claims.parquet")) == 150
    assert len(pd.read_parquet("data/paraphrases/pairs.parquet")) == 100


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_text("tampered"), "val2.tsv does not have the expected checksum"),
        (lambda path: path.unlink(), "val2.tsv could not be downloaded (HTTP 404)"),
    ],
)
def test_a_bad_download_leaves_no_workspace(served, cli, tmp_path, damage, message):
    damage(served / "liar_plus" / "val2.tsv")
    done = cli("init", tmp_path / "new", "--profile", "cpu")
    assert (done.code, message in done.err, "--data" in done.err) == (1, True, True)
    assert [path.name for path in tmp_path.iterdir()] == ["sample"]


@pytest.fixture
def download(tmp_path, monkeypatch):
    """From a server that refuses the HTTP library's name, as Zenodo has, and gives these answers in turn."""

    def from_server(*answers):
        waiting = list(answers)

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                named = self.headers["User-Agent"].startswith("Claimline/0.")
                status, headers, body = waiting.pop(0) if named else (403, {}, b"")
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

        with serving(Handler) as address:
            item = replace(
                CORPORA["liar_plus"].downloads[0], address=address, sha256=hashlib.sha256(b"whole").hexdigest()
            )
            monkeypatch.setattr(downloads, "PUBLIC_FILES", [("liar_plus", item)])
            downloads.download_public(tmp_path)
        return [path.read_bytes() for path in (tmp_path / "liar_plus").iterdir()]

    return from_server


def test_a_download_names_claimline_and_outlasts_a_busy_server_and_a_cut_connection(download, pauses):
    faults = (503, {}, b""), (429, {"Retry-After": "60"}, b""), (200, {"Content-Length": "5"}, b"wh")
    assert download(*faults, (200, {}, b"whole")) == [b"whole"]
    assert pauses == [2, 60, 15]


@pytest.mark.parametrize(
    ("answer", "retries"), [((404, {}, b""), 0), ((429, {"Retry-After": "3600"}, b""), 0), ((502, {}, b""), 4)]
)
def test_a_download_is_tried_again_only_while_that_may_help(download, pauses, answer, retries):
    with pytest.raises(ClaimlineError, match=f"HTTP {answer[0]}"):
        download(*[answer] * 5)
    assert len(pauses) == retries


def test_a_server_that_is_down_is_named(cli, tmp_path, monkeypatch):
    item = replace(CORPORA["liar_plus"].downloads[0], address=f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr(downloads, "PUBLIC_FILES", [("liar_plus", item)])
    done = cli("init", tmp_path, "--profile", "cpu")
    assert (done.code, list(tmp_path.iterdir())) == (1, [])
    assert f"{item.address}/train2.tsv could not be downloaded (ConnectionError)" in done.err
