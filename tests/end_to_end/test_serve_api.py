"""The REST API of a real server, which has a registry and no workspace."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import pytest
from mlflow import MlflowClient
from playwright.sync_api import expect

from claimline.checking.results import FIELDS
from programs import wait_for
from running import chromium, claimline_server, copy_registry

TOKEN = "a-token-for-this-test"
FERRY = {"claim": "The ferry to Averly carries 900 people a day.", "evidence": "It carries 200 people a day."}


@pytest.fixture(scope="module")
def registry(real, tmp_path_factory):
    return copy_registry(real.workspace, tmp_path_factory.mktemp("registry"))


@pytest.fixture(scope="module")
def server(registry, tmp_path_factory):
    with claimline_server(tmp_path_factory.mktemp("analyst"), "--registry", registry, token=TOKEN) as running:
        yield running
    assert "Traceback" not in running.log.read_text()
    assert TOKEN not in running.log.read_text()


def stored(server):
    return server.client.get("/v1/claimreview").json()["@graph"]


def test_a_check_returns_the_described_result_and_is_kept_only_if_asked(server):
    result = server.client.post("/v1/check", json=FERRY | {"id": 7}).json()
    description = server.client.get("/openapi.json").json()
    assert list(description["paths"]) == ["/health", "/v1/check", "/v1/scan", "/v1/claimreview"]
    assert tuple(result) == tuple(description["components"]["schemas"]["Result"]["properties"]) == FIELDS
    assert (result["id"], result["claim"], result["error"]) == ("7", FERRY["claim"], None)
    assert sum(result["probabilities"].values()) == pytest.approx(1, abs=0.01)
    assert [path.name for path in server.folder.iterdir()] == ["server.log"]

    kept = server.client.post("/v1/check", json=FERRY | {"keep": True})
    assert kept.headers["location"] == "../#sheet=1&claim=1"
    assert [(each["claimReviewed"], each["creativeWorkStatus"]) for each in stored(server)] == [
        (FERRY["claim"], "Automatic")
    ]
    assert not (server.folder / "data").exists()


def test_a_result_is_the_same_alone_in_a_batch_and_inside_a_long_checks_pause(server):
    short = [FERRY | {"claim": FERRY["claim"].replace("900", str(number))} for number in (200, 300, 400)]
    long = FERRY | {"evidence": " ".join(f"Pier {number} was painted that year." for number in range(2000))}

    def answer(body):
        return server.client.post("/v1/check", json=body).raise_for_status().json()

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(answer, [long, *short]))
    assert together == list(map(answer, [long, *short]))


def test_a_posted_document_gets_a_result_for_each_claim(server):
    text = f"Thank you all for coming. {FERRY['claim']}"
    (result,) = server.client.post("/v1/scan", json={"text": text, "evidence": FERRY["evidence"]}).json()
    assert set(result) == {*FIELDS, "quote", "place", "speaker"}
    assert (result["quote"], result["error"]) == (FERRY["claim"], None)
    assert result["verdict"] == server.client.post("/v1/check", json=FERRY).json()["verdict"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{", "one JSON object"),
        ("[]", "one JSON object"),
        ("{}", "claim: Field required"),
        ('{"claim": " "}', "The claim is blank"),
        ('{"claim": "Taxes \\ud800 rose."}', "not valid Unicode"),
        ('{"claim": "Taxes rose.", "evidense": "x"}', "evidense: Extra inputs"),
        ('{"claim": "Taxes rose.", "evidence": [1]}', "evidence: "),
        (json.dumps({"claim": "x" * 2001}), "the limit is 2,000"),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_its_cause(server, body, message):
    answer = server.client.post("/v1/check", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422
    assert message in answer.json()["error"]


def test_the_token_is_needed_and_no_page_loads_from_elsewhere(server):
    assert httpx.post(f"{server.url}/v1/check?token={TOKEN}", json=FERRY, trust_env=False).status_code == 401
    assert httpx.get(f"{server.url}/health", trust_env=False).json()["status"] == "ok"
    assert server.client.get("/docs").status_code == 404
    assert server.client.get("/").headers["content-security-policy"].startswith("default-src 'self';")


def test_the_page_asks_for_the_token_until_it_is_right(server):
    with chromium() as browser:
        page = browser.new_page()
        page.goto(server.url)
        field = page.get_by_label("the value of CLAIMLINE_TOKEN")
        field.fill("not-the-token")
        field.press("Enter")
        expect(page.get_by_text("That token is not this server's.")).to_be_visible()
        field.fill(TOKEN)
        field.press("Enter")
        expect(page.locator("#model")).to_contain_text("claimline/")
        assert page.context.cookies() == []


def test_too_large_a_request_is_refused_before_its_body_is_sent(server):
    head = f"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=10) as connection:
        connection.sendall(f"{head}Content-Length: {(32 << 20) + 1}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"
    for path in ("/v1/check", "/page/sheets?name=a.csv"):
        unannounced = server.client.post(path, content=(b" " * (1 << 20) for _ in range(33)))
        assert (unannounced.status_code, "32 MiB" in unannounced.json()["error"]) == (413, True)


def test_a_sheet_without_evidence_is_told_where_to_find_some(server):
    answer = server.client.post("/page/sheets?name=bare.csv", content=b"claim\nTaxes rose.\n")
    assert answer.status_code == 422
    assert "--corpus DIR" in answer.json()["error"]


@pytest.mark.slow
def test_sixteen_clients_get_no_error_while_champions_change(server, registry, tmp_path):
    client, done = MlflowClient(registry, registry), Event()
    first = client.get_model_version_by_alias("claimline", "champion")
    broken = client.create_model_version("claimline", tmp_path.as_uri(), tags=first.tags).version
    source = client.get_model_version_download_uri("claimline", first.version)
    second = client.create_model_version("claimline", source, tags=first.tags).version
    models = []

    def call():
        while not done.is_set():
            answer = server.client.post("/v1/check", json={"claim": "Taxes rose."}).raise_for_status()
            models.append(answer.json()["model"].split()[0])

    with ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(call) for _ in range(16)]
        try:
            client.set_registered_model_alias("claimline", "champion", broken)
            wait_for(lambda: f"claimline/{broken} fails" in server.log.read_text() and models)
            client.set_registered_model_alias("claimline", "champion", second)
            wait_for(lambda: f"claimline/{second}" in models)
        finally:
            done.set()
    assert [each.exception() for each in clients] == [None] * 16
    assert set(models) == {f"claimline/{first.version}", f"claimline/{second}"}
    assert server.client.get("/health").json()["model"].startswith(f"claimline/{second} ")
