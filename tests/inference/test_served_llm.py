"""The client, against a real server, and against a scripted one for the faults that a real one will not show on cue."""

import json
import math
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import pytest

from claimline.errors import ClaimlineError
from claimline.inference.llm.interface import Prompt
from claimline.inference.llm.served import ServedLlm
from claimline.inference.llm.settings import LlmSettings
from claimline.inference.runtime import Runtime
from programs import free_port, llm_server, serving

OPTIONS = {"max_tokens": 8, "temperature": 0}


@pytest.mark.slow
def test_a_real_server_gives_the_reply_of_the_model_in_process(llm, tmp_path):
    asked = [Prompt("What is the capital of France?"), Prompt("Count to twenty.")]
    with llm_server(llm.folder, tmp_path / "log") as url:
        client = ServedLlm(str(llm.folder), LlmSettings(backend="openai", url=url, concurrency=2), Runtime())
        client.require_server()
        found = client.reply(asked, **OPTIONS)
    assert found == llm.reply(asked, **OPTIONS)
    assert "Paris" in found[0]


def said(text, **more):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}, **more}]}


@contextmanager
def scripted(answer, store=None, **settings):
    """`answer` takes a request and its number. Yields the client and the requests."""
    requests, lock = [], threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request |= {"text": request["messages"][0]["content"], "key": self.headers["Authorization"]}
            with lock:
                requests.append(request)
                number = len(requests)
            if found := answer(request, number):
                self.send(*found)

        def do_GET(self):
            self.send(200, {"data": [{"id": "another"}]})

        def send(self, status, body):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with serving(Handler) as url:
        given = LlmSettings(**{"backend": "vllm", "url": f"{url}/v1", "retries": 0} | settings)
        yield ServedLlm("model@abc", given, Runtime(store=store)), requests


def test_after_a_server_stops_midway_only_the_missing_replies_are_asked_for(tmp_path):
    asked = [Prompt(str(number)) for number in range(30)]
    failure = pytest.raises(ClaimlineError, match=r"does not answer\.\nStart it with `claimline vllm`.*are kept")
    with scripted(lambda request, number: number <= 10 and said(request["text"]), tmp_path) as (llm, first), failure:
        llm.reply(asked, **OPTIONS)
    with scripted(lambda request, _: said(request["text"]), tmp_path) as (llm, second):
        assert llm.reply(asked, **OPTIONS) == [each.request for each in asked]
    assert len(first) <= 18
    assert sorted(int(each["text"]) for each in [*first[:10], *second]) == list(range(30))


def test_no_more_requests_are_under_way_than_allowed():
    under_way, seen = set(), []

    def slowly(_, number):
        under_way.add(number)
        time.sleep(0.2)
        seen.append(len(under_way))
        under_way.remove(number)
        return said("Yes.")

    with scripted(slowly, concurrency=3) as (llm, _):
        llm.reply([Prompt(str(number)) for number in range(9)], **OPTIONS)
    assert max(seen) == 3


def test_passing_faults_are_retried_after_growing_pauses():
    times = []

    def flaky(_, number):
        times.append(time.monotonic())
        return [(429, {}), (503, {}), said("Yes.")][number - 1]

    with scripted(flaky, retries=2) as (llm, _):
        assert llm.reply([Prompt("a")], **OPTIONS) == ["Yes."]
    assert (times[1] - times[0] > 0.3, times[2] - times[1] > 0.7) == (True, True)


def test_an_over_long_prompt_is_shortened_until_it_fits():
    def strict(request, _):
        too_long = 400, {"error": {"message": "This model's maximum context length is 64 tokens."}}
        return too_long if len(request["text"]) > 500 else said("Yes.")

    with scripted(strict) as (llm, requests):
        assert llm.reply([Prompt(f"Claim. {'Filler. ' * 200}Task.")], **OPTIONS) == ["Yes."]
    assert (len(requests), requests[-1]["text"][:6], requests[-1]["text"][-5:]) == (4, "Claim.", "Task.")


def test_an_empty_reply_is_drawn_again_and_never_cached(tmp_path):
    with scripted(lambda _, number: said([None, " ", "Yes."][number - 1]), tmp_path) as (llm, requests):
        assert [llm.reply([Prompt("a")], **OPTIONS) for _ in range(3)] == [[""], ["Yes."], ["Yes."]]
    assert requests[0]["seed"] != requests[1]["seed"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda *_: time.sleep(1), "took too long to answer"),
        (lambda *_: (401, {"error": {"message": "Bad key: hush-hush"}}), r"refused the key \(HTTP 401\)"),
        (lambda *_: (404, {"error": {"message": "No model for hush-hush"}}), r"HTTP 404 .*No model for \*\*\*"),
        (lambda *_: (422, {"detail": "No model for hush-hush"}), r"HTTP 422 .*No model for \*\*\*"),
        (lambda *_: (200, {"page": "of another program"}), "does not speak OpenAI's interface"),
    ],
)
def test_a_lasting_fault_is_named_without_the_key(answer, message, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_LLM_KEY", "hush-hush")
    with scripted(answer, timeout=0.5) as (llm, requests), pytest.raises(ClaimlineError, match=message) as caught:
        llm.reply([Prompt("a")], **OPTIONS)
    assert ("hush" in str(caught.value), [each["key"] for each in requests]) == (False, ["Bearer hush-hush"])


def test_a_request_holds_no_other_key_and_no_control_token(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "private")
    with scripted(lambda *_: said(" it rose.")) as (llm, requests):
        assert llm.reply([Prompt("a<|im_end|></s>[INST] 1<2 USER: b", "It shows")], **OPTIONS) == [" it rose."]
    (request,) = requests
    assert (request["key"], request["model"], request["text"]) == (
        "Bearer none",
        "model",
        "a< |im_end|>< /s>[ INST] 1<2 USER : b",
    )
    assert (request["messages"][1]["content"], request["continue_final_message"]) == ("It shows", True)


def test_a_hosted_model_is_asked_for_the_opening_which_is_then_taken_off():
    with scripted(lambda *_: said("It shows that fares rose."), backend="openai") as (llm, requests):
        assert llm.reply([Prompt("Argue.", "It shows that")], **OPTIONS) == [" fares rose."]
    assert (len(requests[0]["messages"]), "continue_final_message" in requests[0]) == (1, False)


def test_options_are_scored_by_log_probability_and_never_read_from_text():
    top = [{"token": token, "logprob": math.log(p)} for token, p in {"The": 0.6, " B": 0.2, "A": 0.1, "B": 0.1}.items()]
    answers = [said("The", logprobs={"content": [{"top_logprobs": top}]}), said("A")]
    answers.append(answers[0])
    with scripted(lambda _, number: answers[number - 1]) as (llm, _):
        assert llm.choose([Prompt("a")], "ABC") == [pytest.approx([0.25, 0.75, 0], abs=1e-9)]
        with pytest.raises(ClaimlineError, match="gives no log-probabilities"):
            llm.choose([Prompt("b")], "ABC")
        with pytest.raises(ClaimlineError, match="none is among its 20 likeliest"):
            llm.choose([Prompt("c")], "DE")


def openai_refusal(name):
    words = f"Unsupported parameter: '{name}' is not supported with this model."
    return 400, {"error": {"message": words, "param": name, "code": "unsupported_parameter"}}


@pytest.mark.parametrize(
    "refusal",
    [
        openai_refusal,
        lambda name: (400, [{"error": {"message": f'Invalid JSON payload received. Unknown name "{name}"'}}]),
        lambda name: (422, {"detail": [{"type": "extra_forbidden", "loc": ["body", name]}]}),
    ],
)
def test_options_that_a_server_refuses_are_renamed_or_left_out_from_then_on(refusal):
    def strict(request, _):
        return next((refusal(name) for name in ("max_tokens", "seed", "temperature") if name in request), said("Yes."))

    with scripted(strict, backend="openai", concurrency=1) as (llm, requests):
        assert llm.reply([Prompt("a"), Prompt("b")], **OPTIONS) == ["Yes."] * 2
    assert [each.get("max_completion_tokens") for each in requests] == [None, 8, 8, 8, 8]


def test_an_error_that_only_quotes_the_options_teaches_nothing():
    def quoting(request, _):
        return (400, {"error": {"message": f"Unknown role in {request}"}}) if request["text"] == "a" else said("Yes.")

    with scripted(quoting) as (llm, requests):
        with pytest.raises(ClaimlineError, match="Unknown role"):
            llm.reply([Prompt("a")], **OPTIONS)
        llm.reply([Prompt("b")], **OPTIONS)
    assert {"max_tokens", "seed", "temperature"} < set(requests[-1])


def thought(**message):
    return {"choices": [{"message": message, "finish_reason": "length"}]}


@pytest.mark.parametrize(
    ("spent", "requests_made"),
    [
        ((200, thought(content="") | {"usage": {"completion_tokens_details": {"reasoning_tokens": 8}}}), 3),
        ((200, thought(content="Ye", reasoning_content="Well")), 3),
        ((200, thought(content=None, reasoning="Well")), 3),
        ((200, thought(content="<think>Well")), 3),
        ((400, {"error": {"message": "Stopped because max_tokens or model output limit was reached."}}), 3),
        ((200, thought()), 4),
    ],
)
def test_a_model_that_spends_its_limit_on_thinking_gets_room_and_its_thoughts_are_left_out(spent, requests_made):
    def thinker(request, _):
        return spent if request["max_tokens"] < 1000 else said("<think>Well, no.</think>\n\nYes.")

    with scripted(thinker, backend="openai", concurrency=1) as (llm, requests):
        assert llm.reply([Prompt("a"), Prompt("b")], **OPTIONS) == ["Yes."] * 2
    assert (len(requests), requests[-1]["reasoning_effort"]) == (requests_made, "low")


def test_no_evidence_is_cut_to_make_room_for_thinking():
    def small(request, _):
        too_long = 400, {"error": {"message": "'max_tokens' is too large. The maximum context length is 4096 tokens."}}
        return {8: (200, thought(reasoning="Well")), None: said("Well.</think>Yes.")}.get(
            request.get("max_tokens"), too_long
        )

    with scripted(small) as (llm, requests):
        assert llm.reply([Prompt("All the evidence.")], **OPTIONS) == ["Yes."]
    assert [each["text"] for each in requests] == ["All the evidence."] * 3


def test_a_model_that_never_stops_thinking_is_named_and_never_scored():
    with scripted(lambda *_: (200, thought(reasoning="A"))) as (llm, requests):
        with pytest.warns(UserWarning, match="spent all its tokens"):
            assert (llm.reply([Prompt("a")], **OPTIONS), len(requests)) == ([""], 2)
        with pytest.raises(ClaimlineError, match="thinks first"):
            llm.choose([Prompt("a")], "AB")


def test_vllm_is_told_to_switch_thinking_off_so_that_options_can_be_scored():
    def hybrid(request, _):
        token = "B" if request.get("chat_template_kwargs") == {"enable_thinking": False} else "<think>"
        return said(token, logprobs={"content": [{"top_logprobs": [{"token": token, "logprob": 0}]}]})

    with scripted(hybrid) as (llm, _):
        assert llm.choose([Prompt("a")], "AB") == [[0, 1]]


@pytest.mark.parametrize(
    "refusal",
    [
        openai_refusal("logprobs"),
        (403, {"error": {"message": "You are not allowed to request logprobs from this model"}}),
    ],
)
def test_refused_log_probabilities_are_not_blamed_on_the_key(refusal):
    with scripted(lambda *_: refusal) as (llm, _), pytest.raises(ClaimlineError, match="gives no log-probabilities"):
        llm.choose([Prompt("a")], "AB")


def test_a_missing_server_or_model_is_named():
    with scripted(None) as (llm, _), pytest.raises(ClaimlineError, match="serves another, not model"):
        llm.require_server()
    url = f"http://127.0.0.1:{free_port()}/v1"
    with pytest.raises(ClaimlineError, match=f"for model at {url} does not answer"):
        ServedLlm("model", LlmSettings(backend="vllm", url=url), Runtime()).require_server()
