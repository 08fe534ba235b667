import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from engine.errors import LikemeError
from engine.llm.endpoint import Endpoint
from engine.llm.failures import CapReachedError, EndpointError, TooLongError, UnusableReplyError
from engine.llm.question import Question, message_tokens
from engine.settings import Settings, load_settings
from engine.store import llm_usage
from engine.store.llm_usage import LlmUsage
from engine.ticl.prompt import Example, Prompt
from engine.ticl.questions import attempt, verdict
from tests.scripted_llm import Response, completion, failure

HELLO = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
QUESTION = Question("writer", lambda _: HELLO, reply_tokens=100)


@pytest.fixture
def connect(settings, store):
    with ExitStack() as stack:
        yield lambda background=False, **changes: stack.enter_context(
            closing(Endpoint(Settings(**changes), store, background=background))
        )


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_usual_ways_to_write_the_address_all_work(connect, llm, path):
    assert connect(llm_url=f"http://{llm.host}{path}").ask(QUESTION) == "ok"
    assert llm.calls[0].path == "/v1/chat/completions"


@pytest.mark.parametrize("url", ["localhost:11434", "http://", "http://localhost:port/v1"])
def test_an_address_without_a_host_is_refused(settings, monkeypatch, url):
    monkeypatch.setenv("LIKEME_LLM_URL", url)
    with pytest.raises(LikemeError, match="LIKEME_LLM_URL must start with http"):
        load_settings()


@pytest.mark.parametrize(("key", "sent"), [(None, "Bearer none"), ("mine\n", "Bearer mine")])
def test_nothing_meant_for_another_service_is_sent(connect, llm, monkeypatch, key, sent):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, "other")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: other\nAuthorization: other")
    connect(llm_key=key).ask(QUESTION)
    headers = llm.calls[0].headers
    assert headers["authorization"] == sent
    assert "other" not in str(headers)
    assert not [name for name in headers if name.startswith("x-")]


@pytest.mark.parametrize(
    ("response", "calls", "explanation"),
    [
        (failure(401, "Incorrect API key: private"), 1, "rejected the key.*LIKEME_LLM_KEY"),
        (failure(429, "private"), 2, "limiting requests.*LIKEME_LLM_CONCURRENCY"),
        (failure(429, code="insufficient_quota"), 2, "no credit left"),
        (failure(404, 'model "writer" not found, try pulling it first'), 1, "no model 'writer'"),
        (Response(404, "404 page not found"), 1, "ends in /v1"),
        (Response(200, "<html>private</html>"), 1, "other than a chat completion.*/v1"),
        (Response(200, "{", {"content-type": "application/json"}), 1, "other than a chat"),
        (Response(200, {"choices": []}), 1, "other than a chat completion"),
        (Response(307, "", {"location": "/elsewhere"}), 1, "redirects elsewhere"),
        (failure(400, "cannot parse: private"), 1, "HTTP 400"),
        (failure(500, "private"), 2, "HTTP 500"),
    ],
)
def test_failures_are_explained_without_the_servers_words(
    connect, llm, response, calls, explanation
):
    llm.says(response)
    with pytest.raises(EndpointError, match=explanation) as raised:
        connect().ask(QUESTION)
    assert len(llm.calls) == calls
    assert not isinstance(raised.value, UnusableReplyError)
    assert "private" not in "".join(traceback.format_exception(raised.value))


def test_a_passing_rate_limit_is_waited_out(connect, llm):
    llm.says(failure(429), "there")
    assert connect().ask(QUESTION) == "there"


def test_a_silent_server_times_out(connect, llm):
    over = threading.Event()
    llm.script = lambda _: over.wait()
    with pytest.raises(EndpointError, match=r"in time.*LIKEME_LLM_TIMEOUT"):
        connect(llm_timeout=0.05).ask(QUESTION)
    over.set()


def test_a_stopped_server_is_explained(connect, llm):
    llm.shutdown()
    llm.server_close()
    with pytest.raises(EndpointError, match="could not be reached"):
        connect().ask(QUESTION)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (completion(None), "empty reply"),
        (completion("<think>hm</think>\n"), "empty reply"),
        (completion(None, refusal="No."), "declined"),
        (completion("Well", "content_filter"), "declined"),
        (completion("I will be", "length"), "cut off in mid-reply"),
        (completion("<think>First,", "length"), "cut off while reasoning"),
    ],
)
def test_a_reply_without_an_answer_is_unusable(connect, llm, response, cause):
    llm.says(response)
    with pytest.raises(UnusableReplyError, match=cause):
        connect().ask(QUESTION)


@pytest.mark.parametrize(
    "cut_off",
    [
        completion("<think>First,", "length"),
        completion("", "length"),
        completion("The", "length", reasoning_content="First,"),
    ],
)
def test_a_model_that_reasons_is_given_room_from_then_on(connect, llm, cut_off):
    llm.says(cut_off, "<think>\nFirst, then.\n</think>\n\nhi", "no opening tag</think>hi")
    endpoint = connect()
    assert [endpoint.ask(QUESTION), endpoint.ask(QUESTION)] == ["hi", "hi"]
    assert [call.body["max_tokens"] for call in llm.calls] == [100, 2148, 2148]


def test_openais_reasoning_models_get_their_own_parameters(connect, llm):
    llm.says(
        failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        failure(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        "hi",
    )
    endpoint = connect()
    assert [endpoint.ask(QUESTION), endpoint.ask(QUESTION)] == ["hi", "hi"]
    expected = {"model": "writer", "messages": HELLO, "max_completion_tokens": 100, "seed": 0}
    assert [call.body for call in llm.calls[2:]] == [expected, expected]


def test_a_server_without_schemas_or_a_system_role_is_asked_plainly(connect, llm):
    llm.says(
        failure(422, "Unsupported fields: response_format"),
        failure(400, "System role not supported"),
        "{}",
    )
    connect().ask(verdict("writer", Example(task="Hello.", text="yo"), "hi"))
    assert [call.form for call in llm.calls] == ["Verdict", None, None]
    assert {message["role"] for message in llm.calls[2].body["messages"]} == {"user", "assistant"}
    assert llm.calls[2].everything.split() == llm.calls[0].everything.split()


def test_a_smaller_window_than_was_set_is_found(connect, llm):
    too_long = failure(400, "request exceeds the available context size, try increasing it")
    llm.script = lambda call: too_long if message_tokens(call.body["messages"]) > 800 else "hi"
    examples = [Example(task="word " * 100, text=f"text {number}") for number in range(12)]
    question = attempt("writer", Prompt(kind="rewrite").having(*examples), "Hello.")
    assert connect().ask(question) == "hi"
    assert len(llm.calls[0].examples) == 12
    assert llm.calls[-1].examples == ["text 4", "text 3", "text 2", "text 1", "text 0"]

    llm.says(too_long)
    with pytest.raises(TooLongError, match="LIKEME_LLM_CONTEXT"):
        connect().ask(question)


def test_tokens_are_the_servers_count_or_else_an_estimate(connect, llm, store):
    llm.says(completion("a", usage=(31, 7)), completion("b c", usage=None), failure(401))
    endpoint = connect()
    endpoint.ask(QUESTION)
    assert endpoint.used == (1, 31, 7)
    endpoint.ask(QUESTION)
    with pytest.raises(EndpointError):
        endpoint.ask(QUESTION)
    assert endpoint.used == LlmUsage(store).today() == (3, 31 + 20, 7 + 2)


def test_the_daily_cap_is_shared_and_keeps_a_part_for_rewrites(connect, llm, monkeypatch):
    def calls_allowed(endpoint):
        for count in range(20):
            try:
                endpoint.ask(QUESTION)
            except CapReachedError:
                return count
        return None

    assert calls_allowed(connect(background=True, llm_daily_tokens=1000)) == 7
    assert calls_allowed(connect(llm_daily_tokens=1000)) == 2
    assert len(llm.calls) == 9
    monkeypatch.setattr(llm_usage, "_today", lambda: "9999-01-01")
    assert calls_allowed(connect(llm_daily_tokens=1000)) == 9


def test_no_more_calls_are_in_flight_than_allowed(connect, llm):
    pair, flying, seen = threading.Barrier(2, timeout=30), [], []

    def script(call):
        flying.append(call)
        pair.wait()
        seen.append(len(flying))
        pair.wait()
        flying.pop()
        return "ok"

    llm.script = script
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(connect(llm_concurrency=2).ask, [QUESTION] * 8)) == ["ok"] * 8
    assert max(seen) == 2
