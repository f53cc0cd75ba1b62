"""Every address here is a loopback server that the test starts."""

import gzip
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from claimline.errors import ClaimlineError
from claimline.records import Document
from claimline.search.live import services
from claimline.search.live.addresses import site_is_allowed
from claimline.search.live.search import LiveFinder
from claimline.search.live.settings import Limits, LiveSettings
from claimline.system.retry_after import retry_after
from pdf_files import pdf
from programs import serving

CLAIM = "The island ferry carries 900 people."
FERRY = "The island ferry carries 200 people a day."
SLOW_DOWN = "Please limit requests to one every 5 seconds."
FAILING = {"unresponsive_engines": [["bing news", "Suspended: CAPTCHA"], ["wikinews", "timeout"]]}


def page(text=FERRY):
    return 200, {"Content-Type": "text/html"}, f"<html><body><article><p>{text}</p></article></body></html>"


def ok(body):
    return 200, {}, body


def redirect(target):
    return 302, {"Location": target}, ""


def feed(*links):
    items = "".join(f"<item><link>{link}</link></item>" for link in links)
    return ok(f'<rss version="2.0"><channel>{items}</channel></rss>')


class Site:
    """A route is an answer, a list of answers to give in turn, or a function that writes to the client."""

    def __init__(self, stack):
        self.routes, self.asked, self.times, self.queries = {}, [], [], []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(ConnectionError):
                    site.answer(self)

            def log_message(self, *_):
                pass

        self.url = stack.enter_context(serving(Handler))
        self.by_name = self.url.replace("127.0.0.1", "localhost")

    def answer(self, request):
        address = urlsplit(request.path)
        self.asked.append(address.path)
        self.times.append(time.monotonic())
        self.queries.append({name: value for name, (value,) in parse_qs(address.query).items()})
        route = self.routes.get(address.path, (404, {}, ""))
        if callable(route):
            return route(request.wfile)
        status, headers, body = route.pop(0) if isinstance(route, list) else route
        request.send_response(status)
        for header in headers.items():
            request.send_header(*header)
        request.end_headers()
        return request.wfile.write(body if isinstance(body, bytes) else body.encode())


@pytest.fixture
def new_site():
    with ExitStack() as stack:
        yield lambda: Site(stack)


@pytest.fixture
def engine(new_site):
    return new_site()


@pytest.fixture
def news(new_site):
    site = new_site()
    site.routes["/ferry"] = page()
    return site


@pytest.fixture
def warned():
    return []


@pytest.fixture
def opened(engine, encoder, warned, monkeypatch):
    for name, service in services.SERVICES.items():
        monkeypatch.setitem(services.SERVICES, name, replace(service, seconds_between=service.seconds_between / 25))

    def open_finder(answer, service="rss", allow=(), deny=(), private=("127.0.0.1",), **limits):
        engine.routes["/search"] = answer
        url = f"{engine.url}/search?key=SECRET" + "&q={query}" * (service == "rss")
        settings = LiveSettings.parse(service, url, allow, deny, private)
        return LiveFinder(
            replace(settings, limits=Limits(seconds_to_retry=0.01, most_seconds_to_retry=0.02, **limits)),
            encoder,
            warned.append,
        )

    return open_finder


def sources(finder):
    return [document.source for document in finder.find([CLAIM])[0]]


def test_gdelt_articles_are_fetched_and_ranked(opened, engine, news, warned):
    news.routes["/people"] = page("Many people enjoy opera.")
    news.routes["/report"] = 200, {"Content-Type": "application/pdf"}, pdf("Contents", "The ferry is old.")
    articles = [{"url": news.url + path, "title": "Ferry"} for path in ("/people", "/report", "/ferry", "/ferry#top")]
    found = opened(ok(json.dumps({"articles": articles})), "gdelt").find([CLAIM])[0]
    assert found[0] == Document(f"{news.url}/ferry", FERRY)
    assert [each.source for each in found[1:]] == [f"{news.url}/report, page 2", f"{news.url}/people"]
    assert engine.queries == [
        {"key": "SECRET", "query": "island ferry carries people sourcelang:english", "mode": "artlist"}
        | {"format": "json", "sort": "hybridrel", "maxrecords": "75"}
    ]
    assert sorted(news.asked) == ["/ferry", "/people", "/report", "/robots.txt"]
    assert warned == []


@pytest.mark.parametrize(
    "first", ["{}", "", "\n", "One or more of your keywords were too short, too long or too common"]
)
def test_a_query_that_finds_nothing_is_widened_after_a_pause(opened, engine, news, first):
    start = time.monotonic()
    finder = opened([ok(first), ok(json.dumps({"articles": [{"url": f"{news.url}/ferry"}]}))], "gdelt")
    assert sources(finder) == [f"{news.url}/ferry"]
    assert engine.queries[1]["query"] == "island carries people sourcelang:english"
    assert engine.times[1] - start >= 0.2


@pytest.mark.parametrize(
    "title", [rb"Ferry \- full", rb"C:\users", b"Full\\", rb'A \\"full" ferry', b"Caf\xe9", b"Please limit requests"]
)
def test_one_badly_written_title_loses_none_of_gdelts_links(opened, news, title):
    news.routes["/other"] = page("The ferry is old.")
    links = [f"{news.url}/ferry".encode(), f"{news.url}/other".replace("/", r"\/").encode()]
    body = b'{"articles": [ { "url": "%b", "url_mobile": "", "title": "%b" }, { "url": "%b" } ] }'
    found = sources(opened(ok(body % (links[0], title, links[1])), "gdelt"))
    assert found == [f"{news.url}/ferry", f"{news.url}/other"]


def test_gdelt_is_asked_again_however_it_says_that_it_is_busy(opened, engine, news):
    busy = [(429, {}, SLOW_DOWN), ok(SLOW_DOWN)] * 3
    finder = opened([*busy, ok(json.dumps({"articles": [{"url": f"{news.url}/ferry"}]}))], "gdelt")
    assert sources(finder) == [f"{news.url}/ferry"]
    assert engine.queries == [engine.queries[0]] * 7


def test_a_service_that_hangs_up_is_asked_again(opened, engine, news):
    def answer(client):
        if len(engine.asked) > 3:
            client.write(b"HTTP/1.0 200 OK\r\n\r\n" + feed(f"{news.url}/ferry")[2].encode())

    assert sources(opened(answer)) == [f"{news.url}/ferry"]


def test_a_failing_engine_is_no_outage_while_others_find_something_or_all_answer_the_wider_query(opened, news):
    nothing, found = (ok(json.dumps({"results": hits} | FAILING)) for hits in ([], [{"url": f"{news.url}/ferry"}]))
    assert sources(opened([nothing, found], "searxng")) == [f"{news.url}/ferry"]
    assert sources(opened([nothing, ok('{"results": [], "unresponsive_engines": []}')], "searxng")) == []


@pytest.mark.parametrize(
    "headers", [{"Content-Security-Policy": "a" * 60_000}, {f"X-Tracker-{number}": "a" for number in range(200)}]
)
def test_long_or_many_headers_do_not_lose_an_article(opened, news, headers):
    news.routes |= {"/ferry": (200, page()[1] | headers, page()[2]), "/robots.txt": (200, headers, "")}
    assert sources(opened(feed(f"{news.url}/ferry"))) == [f"{news.url}/ferry"]


def test_searxng_is_asked_for_news_as_json_from_any_thread(opened, engine, news):
    finder = opened(ok(json.dumps({"results": [{"url": f"{news.url}/ferry"}, {"url": None}]})), "searxng")
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(sources, [finder] * 3)) == [[f"{news.url}/ferry"]] * 3
    assert {"q": "island ferry carries people", "format": "json", "categories": "news"}.items() < engine.queries[
        0
    ].items()
    assert news.asked.count("/robots.txt") == 1


def test_google_news_gives_headlines_by_publisher_and_follows_no_link(opened, news):
    item = '<item><title>Ferry is full - Post</title><link>{}</link><source url="{}">Post</source></item>'
    items = item.format(f"{news.url}/a", news.url) + item.format(f"{news.url}/b", news.by_name)
    finder = opened(ok(f'<rss version="2.0"><channel>{items}</channel></rss>'), "google-news", deny=["localhost"])
    assert finder.find([CLAIM]) == [[Document(f"{news.url}/a", "Ferry is full")]]
    assert news.asked == []


def test_a_claim_stays_words_in_the_query(opened, engine):
    assert opened(feed()).find(['ferry&key=x#"{query}" OR\r\nHost:']) == [[]]
    assert engine.queries[0] == {"key": "SECRET", "q": "ferry key query host"}


@pytest.mark.parametrize(
    ("service", "answer", "cause"),
    [
        ("searxng", (403, {}, ""), "HTTP 403.*settings.yml"),
        ("gdelt", (429, {}, "Please limit requests"), "stays busy"),
        ("gdelt", ok(SLOW_DOWN), "stays busy .it asks for fewer"),
        ("gdelt", page(), "not the JSON"),
        ("gdelt", ok('{"articles": [{"ur'), "not the JSON"),
        ("searxng", ok(json.dumps({"results": []} | FAILING)), "engines were failing .bing news: Suspended: CAPTCHA"),
        ("rss", page(), "not an RSS or Atom feed"),
        ("rss", (503, {"Retry-After": "3600"}, ""), "pause of 3,"),
        ("rss", lambda client: client.write(b"nonsense\r\n\r\n"), "request failed"),
    ],
)
def test_a_failed_search_is_an_error_that_keeps_the_key_secret(opened, service, answer, cause):
    with pytest.raises(ClaimlineError, match=cause) as raised:
        sources(opened(answer, service))
    assert "SECRET" not in str(raised.value)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433", "127.1"])
def test_a_private_address_is_refused_however_it_is_spelt(opened, news, warned, host):
    assert sources(opened(feed(f"{news.url.replace('127.0.0.1', host)}/ferry"), private=())) == []
    assert news.asked == []
    assert len(warned) == 1
    assert "--allow-private" in warned[0] or host in ("2130706433", "127.1")


def test_the_search_service_cannot_link_or_redirect_to_a_private_address(opened, engine, news):
    assert sources(opened(feed(f"{engine.url}/admin"), private=())) == []
    assert engine.asked == ["/search"]
    with pytest.raises(ClaimlineError, match=r"127\.0\.0\.1 is a private address"):
        sources(opened(redirect(f"{news.url}/ferry"), private=()))
    assert news.asked == []


@pytest.mark.parametrize("path", ["/moved", "/robots.txt"])
def test_a_page_cannot_redirect_to_a_private_address(opened, news, new_site, warned, monkeypatch, path):
    from claimline.search.live import web

    # One loopback server plays a public site, and the guard judges every other connection.
    public, guard = new_site(), web.guarded_socket
    networks = {URL(public.url).port: LiveSettings.parse("searxng", public.url, (), (), ["127.0.0.1"]).private_networks}
    monkeypatch.setattr(
        web, "guarded_socket", lambda allowed, target: guard(networks.get(target[4][1], allowed), target)
    )
    public.routes[path] = redirect(f"{news.url}/ferry")
    assert sources(opened(feed(f"{public.url}/moved"), private=())) == []
    assert public.asked[-1] == path and news.asked == []
    assert "private address" in warned[0]


def test_only_web_addresses_are_followed(opened, news, tmp_path, warned):
    (tmp_path / "ferry.html").write_text(page()[2])
    local = (tmp_path / "ferry.html").as_uri()
    news.routes["/moved"] = redirect(local)
    assert sources(opened(feed(local, "/ferry", "http://[", f"{news.url}/moved"))) == []
    assert warned == [f"{news.url}/moved is left out: it does not lead to a web address."]


@pytest.mark.parametrize("sites", [{"deny": ["localhost"]}, {"allow": ["127.0.0.1"]}])
def test_a_site_that_is_ruled_out_is_not_reached_by_link_or_redirect(opened, news, new_site, sites):
    other = new_site()
    news.routes |= {"/away": redirect(f"{other.by_name}/ferry"), "/old": redirect("ferry")}
    finder = opened(feed(f"{other.by_name}/ferry", f"{news.url}/away", f"{news.url}/old"), **sites)
    assert sources(finder) == [f"{news.url}/ferry"]
    assert other.asked == []


@pytest.mark.parametrize(
    ("host", "allowed"),
    [("a.test", True), ("WWW.A.test.", True), ("ba.test", False), ("a.test.b.test", False), ("x.ads.a.test.", False)],
)
def test_a_site_name_covers_its_subdomains_and_denial_wins(news, host, allowed):
    settings = LiveSettings.parse("searxng", news.url, ["https://A.test/"], ["ads.a.test"], ())
    assert site_is_allowed(URL(f"https://{host}/"), settings) is allowed


def test_robots_txt_is_obeyed_at_every_hop_with_its_delay(opened, news, warned):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: claimline\nDisallow: /*secret\nCrawl-delay: 0.3"
    news.routes |= {"/robots.txt": ok(rules), "/moved": redirect("/top-secret")}
    assert sources(opened(feed(*(news.url + path for path in ("/secret", "/moved", "/ferry"))))) == [
        f"{news.url}/ferry"
    ]
    assert sorted(news.asked) == ["/ferry", "/moved", "/robots.txt"]
    assert news.times[-1] - news.times[0] >= 0.3
    assert ["robots.txt forbids" in line for line in warned] == [True, True]


def test_a_site_whose_robots_txt_fails_is_not_read(opened, news):
    news.routes["/robots.txt"] = 500, {}, ""
    assert sources(opened(feed(f"{news.url}/ferry"))) == []
    assert news.asked == ["/robots.txt"]


def test_a_short_retry_after_is_waited_for(opened, news):
    news.routes["/ferry"] = [(429, {"Retry-After": "1"}, ""), page()]
    assert sources(opened(feed(f"{news.url}/ferry"))) == [f"{news.url}/ferry"]
    assert news.times[2] - news.times[1] >= 1


def test_a_long_retry_after_keeps_later_claims_away_too(opened, news, warned):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    news.routes["/ferry"] = 503, {"Retry-After": later}, ""
    assert opened(feed(f"{news.url}/ferry")).find([CLAIM, CLAIM]) == [[], []]
    assert news.asked == ["/robots.txt", "/ferry"]
    assert ["asks for a pause" in line for line in warned] == [True, True]


@given(st.text(max_size=30) | st.integers().map(str) | st.datetimes().map(format_datetime))
def test_any_retry_after_gives_a_wait_or_none(header):
    assert (retry_after(header) or 0) >= 0


def drip(start):
    def write(client):
        client.write(start)
        for _ in range(100):
            client.write(b"x")
            time.sleep(0.05)

    return write


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (drip(b"HTTP/1.0 200 OK\r\nServer: "), "in time"),
        (drip(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n"), "in time"),
        (page("x" * (2 << 20)), "limit of 1 MiB"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(20 << 20), 1)), "limit of 1 MiB"),
        ((200, {"Content-Length": str(1 << 40)}, ""), "limit of 1 MiB"),
        ((200, {"Content-Length": "999"}, "cut"), "request failed"),
        ((200, {"Link": "a" * 200_000}, ""), "request failed"),
        (redirect("/bad"), "redirects more than 5 times"),
        ((200, {"Content-Type": "image/png"}, "x"), "image/png"),
        ((404, {}, ""), "HTTP 404"),
        (page(""), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_article_is_named_with_its_cause_and_the_rest_go_on(opened, news, warned, route, cause):
    news.routes["/bad"] = route
    seconds = 1.5 if callable(route) else 30
    finder = opened(feed(f"{news.url}/bad", f"{news.url}/ferry"), seconds_an_article=seconds, bytes_an_answer=1 << 20)
    assert sources(finder) == [f"{news.url}/ferry"]
    assert len(warned) == 1 and warned[0].startswith(f"{news.url}/bad is left out") and cause in warned[0]


def test_failed_articles_are_skipped_for_their_own_claim_only(opened, news):
    news.routes["/bad"] = 500, {}, ""
    finder, other = opened([feed(f"{news.url}/bad"), feed(f"{news.url}/ferry"), feed(f"{news.url}/ferry")]), FERRY
    assert list(map(len, finder.find([CLAIM, other]))) == [0, 1]
    (skipped,) = finder.skipped(CLAIM)
    assert skipped.startswith(f"{news.url}/bad is left out") and finder.skipped(other) == []
    assert sources(finder) and finder.skipped(CLAIM) == []


def test_only_the_first_few_links_are_fetched(opened, news):
    sources(opened(feed(*(f"{news.url}/{number}" for number in range(30)))))
    assert sorted(news.asked) == [*(f"/{number}" for number in range(8)), "/robots.txt"]
