import socket

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from claimline.errors import InputError
from claimline.serving.access import token_for
from claimline.serving.guard import Guard
from claimline.serving.reviews.tokens import Tokens
from claimline.serving.server import listen

TOKEN = "a-token-for-this-test"


def status(headers, token=None, method="POST", path="/v1/check", tokens=None):
    client = TestClient(Guard(PlainTextResponse("passed"), token, tokens), base_url="http://127.0.0.1:8400")
    return client.request(method, path, headers=headers).status_code


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"Host": "localhost:8400"}, 200),
        ({"Host": "[::1]:8400"}, 200),
        ({"Origin": "http://127.0.0.1:8400"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "rebound.test:8400", "Origin": "http://rebound.test:8400", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "127.0.0.1.rebound.test"}, 403),
        ({"Host": "[::1"}, 403),
        ({"X-Forwarded-For": "192.0.2.7"}, 403),
        ({"Via": "1.1 proxy"}, 403),
        ({"Host": "localhost:8080", "X-Forwarded-For": "127.0.0.1"}, 200),
    ],
)
def test_only_programs_and_the_servers_own_page_may_call(headers, expected):
    assert status(headers) == expected


@pytest.mark.parametrize(("host", "expected"), [("127.0.0.1:8400", 403), ("localhost:8080", 200)])
def test_plain_nginx_cannot_make_its_callers_seem_local(host, expected):
    async def relayed(scope, receive, send):
        await Guard(PlainTextResponse("passed"), None)(scope | {"http_version": "1.0"}, receive, send)

    client = TestClient(relayed, base_url="http://127.0.0.1:8400")
    assert client.get("/page/state", headers={"Host": host}).status_code == expected


def test_another_site_may_link_to_the_page_and_to_nothing_else():
    linked = {"Sec-Fetch-Site": "cross-site"}
    assert [status(linked, method="GET", path=path) for path in ("/", "/v1/claimreview")] == [200, 403]


def test_with_a_token_any_name_serves_and_all_data_needs_the_token():
    named = {"Host": "desk.test"}
    assert status(named | {"Authorization": f"Bearer {TOKEN}"}, TOKEN) == 200
    assert status(named | {"Authorization": f"Bearer {TOKEN}", "Origin": "http://other.test"}, TOKEN) == 403
    assert [status({"Authorization": wrong}, TOKEN) for wrong in (TOKEN, "Bearer", b"Bearer \xc3\xa9")] == [401] * 3
    paths = ("/", "/health", "/assets/main.js", "/page/state", "/v1/claimreview")
    assert [status(named, TOKEN, "GET", path) for path in paths] == [200, 200, 200, 401, 401]


def test_any_address_but_loopback_needs_a_sound_token(monkeypatch):
    monkeypatch.delenv("CLAIMLINE_TOKEN", raising=False)
    assert [token_for(host) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    for host in ("0.0.0.0", "::", "", "desk.test"):
        with pytest.raises(InputError, match="Set CLAIMLINE_TOKEN"):
            token_for(host)
    monkeypatch.setenv("CLAIMLINE_TOKEN", "hunter2")
    with pytest.raises(InputError, match="16 or more") as refused:
        token_for("127.0.0.1")
    assert "hunter2" not in str(refused.value)
    monkeypatch.setenv("CLAIMLINE_TOKEN", TOKEN)
    assert token_for("0.0.0.0") == TOKEN


def test_a_port_in_use_is_refused_before_a_model_loads(cli, tmp_path):
    (tmp_path / "mlflow.db").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("-C", tmp_path, "serve", "--port", taken.getsockname()[1])
    assert (done.code, "Name another --port" in done.err) == (2, True)


def test_a_reviewers_token_counts_until_it_is_revoked_and_the_server_then_stays_shut(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAIMLINE_TOKEN", raising=False)
    tokens = Tokens(tmp_path)

    def answers(*given, shared=None):
        return [status({"Authorization": f"Bearer {each}"}, shared, tokens=tokens) for each in given]

    assert answers("") == [200]
    old, ana, ben = (cli("-C", tmp_path, "token", "add", name).out.strip() for name in ("Ana", "Ana", "Ben"))
    assert answers("", old, ana, ben) == [401, 401, 200, 200]
    assert answers(TOKEN, ana, shared=TOKEN) == [200, 200]
    assert ana not in (tmp_path / "reviews/tokens.json").read_text()
    unknown = token_for("0.0.0.0", tokens)
    assert cli("-C", tmp_path, "token", "revoke", "ana").code == 0
    assert (answers(ana, ben), cli("-C", tmp_path, "token", "list").out.split()[2]) == ([401, 200], "Ben")
    assert [cli("-C", tmp_path, "token", "revoke", "Ben").code for _ in range(2)] == [0, 2]
    assert answers("", ben) == [401, 401]
    (tmp_path / "reviews/tokens.json").write_text("{")
    assert answers(ben) == [503]
    (tmp_path / "reviews/tokens.json").unlink()
    assert answers("", shared=unknown) == [401]


def test_a_connection_sends_each_part_of_an_answer_at_once():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as end,
    ):
        assert end.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
