import subprocess
import sys
from argparse import ArgumentParser
from http.server import BaseHTTPRequestHandler

import pytest

from claimline.cli.evidence_options import add_evidence_options, open_finder, wants_finder
from claimline.errors import InputError
from programs import serving


def parsed(*arguments):
    parser = ArgumentParser()
    add_evidence_options(parser)
    return parser.parse_args(list(map(str, arguments)))


def test_no_evidence_is_sought_unless_asked_for(tmp_path):
    assert [wants_finder(parsed(*arguments)) for arguments in ([], ["--live"], ["--corpus", tmp_path])] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--corpus no/such/folder", "is not a folder"),
        ("--deny-site a.test", "--deny-site is a setting of live search. Add --live"),
        ("--live --search searxng", "Add --search-url"),
        ("--live --search-url SECRET", "must be a web address"),
        ("--live --search rss --search-url http://a.test/?key=SECRET", "holds {query}"),
        ("--live --search-url http://a.test/?q={query}", "With --search rss"),
        ("--live --allow-site a.test,b.test", "one name to each option"),
        ("--live --allow-private yes", "an address or a range"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_remedy(arguments, message):
    with pytest.raises(InputError) as raised:
        wants_finder(parsed(*arguments.split()))
    assert message in str(raised.value) and "SECRET" not in str(raised.value)


def test_the_options_import_nothing_heavy():
    code = "import sys, claimline.cli.evidence_options; print({'numpy', 'torch', 'aiohttp', 'lxml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


class News(BaseHTTPRequestHandler):
    def do_GET(self):
        link = f"http://127.0.0.1:{self.server.server_port}/story"
        feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{link}"/></entry></feed>'
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((feed if self.path.startswith("/feed") else "<p>The ferry is full.</p>").encode())

    def log_message(self, *_):
        pass


def test_the_folder_comes_before_the_news_and_warnings_are_printable(tmp_path, encoder, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    (tmp_path / "ferry.txt").write_text("The ferry is red.")
    (tmp_path / "\x1b[2J.txt").touch()
    with serving(News) as url:
        live = "--live", "--search", "rss", "--search-url", url + "/feed/{query}", "--allow-private", "127.0.0.1"
        found = open_finder(parsed("--corpus", tmp_path, *live), encoder).find(["The ferry is full.", "Zebras."])
    assert [[each.source for each in documents] for documents in found] == [["ferry.txt", f"{url}/story"], []]
    assert f"Warning: {tmp_path}/\ufffd[2J.txt is left out: it holds no text.\n" in capsys.readouterr().err
