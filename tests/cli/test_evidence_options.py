import subprocess
import sys
from argparse import ArgumentParser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from claimline.checking.batch import RememberedFinder, check_all, explain_all, finished
from claimline.checking.journal import journal_for
from claimline.cli.evidence_options import add_evidence_options, open_finder, wants_finder
from claimline.errors import InputError
from claimline.search.finder import Combined
from claimline.text.requests import Request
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
        ("--evidence-file no/such.pdf", "no/such.pdf cannot be read (No such file or directory). Check the path"),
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


def test_a_short_file_counts_whole_for_every_claim_and_a_long_one_is_searched(tmp_path, encoder):
    (tmp_path / "fares.csv").write_text("Route,Fare\nNorth,4\n")
    filler = "The weather was mild for the time of year.\n" * 1_500
    (tmp_path / "log.txt").write_text(f"{filler}A ferry struck a whale.\n{filler}")
    options = parsed("--evidence-file", tmp_path / "log.txt", "--evidence-file", tmp_path / "fares.csv")
    (fares, log), zebras = open_finder(options, encoder).find(["A whale was struck.", "Zebras."])
    assert (fares.source, fares.text, zebras) == ("fares.csv", "Route: North, Fare: 4.", [fares])
    assert ("A ferry struck a whale.", "line 1501") in log.lines and len(log.text.split()) < 400


class CitesTheLastSentence:
    identity = "model"

    def explained(self, request):
        return self.results([request])[0], {}

    def results(self, requests):
        documents = (request.documents[0] for request in requests)
        cited = (
            {"text": each.text.splitlines()[-1], "source": each.source, "place": "sentence 2"} for each in documents
        )
        return [{"evidence": [each], "parts": [{"evidence": [each]}]} for each in cited]


def test_results_name_places_and_a_bounded_list_of_skipped_files_also_when_resumed(tmp_path, encoder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    (tmp_path / "ferry.txt").write_text("It is June.\n\n\nThe ferry is\nred.")
    for number in range(25):
        (tmp_path / f"{number:02}.txt").touch()
    finder, results = open_finder(parsed("--corpus", tmp_path), encoder), []
    for _ in range(2):
        with suppress(KeyboardInterrupt), journal_for(tmp_path / "out.csv") as journal:
            remembered = RememberedFinder(finder, journal, "settings")
            results += check_all(CitesTheLastSentence(), [Request("1", "A ferry.")], remembered, journal)
            raise KeyboardInterrupt
    first, resumed = results
    cited = {"text": "The ferry is red.", "source": "ferry.txt", "place": "line 4"}
    assert first == resumed and first["evidence"] == first["parts"][0]["evidence"] == [cited]
    assert list(explain_all(CitesTheLastSentence(), [Request("1", "A ferry.")], finder)) == [(first | {"id": None}, {})]
    assert first["skipped"][0] == "00.txt is left out: it holds no text."
    assert first["skipped"][20:] == ["And 5 more, which standard error names."]


def test_a_resumed_check_still_names_the_articles_that_failed(tmp_path):
    failing = SimpleNamespace(find=lambda _: [[]], skipped=lambda claim: [f"The article on {claim} is left out."])
    with suppress(KeyboardInterrupt), journal_for(tmp_path / "out.csv") as journal:
        RememberedFinder(failing, journal, "settings").find(["ferries"])
        raise KeyboardInterrupt
    with journal_for(tmp_path / "out.csv") as journal:
        resumed = RememberedFinder(Combined([]), journal, "settings")
        assert resumed.find(["ferries"]) == [[]]
        assert finished({}, Request("1", "ferries"), resumed)["skipped"] == ["The article on ferries is left out."]


@pytest.mark.parametrize(
    ("verdict", "deciding", "searched", "needs_review"),
    [
        ("true", ["https://news.test/a", "http://news.test/b, page 2"], True, True),
        ("true", ["https://news.test/a", "ferry.txt"], True, False),
        ("false", ["https://news.test/a"], True, False),
        ("true", ["https://news.test/a"], False, False),
    ],
)
def test_a_true_that_rests_only_on_a_search_of_the_web_needs_review(verdict, deciding, searched, needs_review):
    cited = [{"text": "It is.", "source": source, "stance": "supports"} for source in deciding]
    only_read = {"text": "It rained.", "source": "document 1", "stance": "neutral"}
    result = {
        "verdict": verdict,
        "needs_review": False,
        "evidence": [*cited, only_read],
        "parts": [{"evidence": cited}],
    }
    assert finished(result, Request("1", "It is."), Combined([]) if searched else None)["needs_review"] is needs_review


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
