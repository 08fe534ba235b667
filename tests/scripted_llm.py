"""An OpenAI-compatible server on loopback, which says what a test tells it to."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine.settings import load_settings


@dataclass
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def form(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("name")

    @property
    def everything(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    def tagged(self, tag):
        """What the last message holds under a tag."""
        return re.findall(rf"(?s)<{tag}>(.*?)</{tag}>", self.body["messages"][-1]["content"])

    @property
    def task(self):
        return next(iter(self.tagged("draft") + self.tagged("task")), None)

    @property
    def examples(self):
        return [m["content"] for m in self.body["messages"] if m["role"] == "assistant"]


@dataclass
class Response:
    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", usage=(100, 10), **fields):
    message = {"role": "assistant", "content": content, **fields}
    body = {"choices": [{"index": 0, "message": message, "finish_reason": finish}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return Response(200, body)


def failure(status, message="", **fields):
    return Response(status, {"error": {"message": message, **fields}}, {"retry-after-ms": "1"})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = Call(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.calls.append(call)
        answer = self.server.script(call)
        if not isinstance(answer, Response):
            answer = completion(answer if isinstance(answer, str) else json.dumps(answer))
        is_page = isinstance(answer.body, str)
        content = (answer.body if is_page else json.dumps(answer.body)).encode()
        headers = {"content-type": "text/html" if is_page else "application/json"} | answer.headers
        self.send_response(answer.status)
        for name, value in (headers | {"content-length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class ScriptedLlm(ThreadingHTTPServer):
    """`script` takes a Call and returns a text, an object to send as JSON text, or a Response."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.calls = []
        self.script = lambda _: "ok"

    def says(self, *answers):
        """These in turn, and the last one from then on."""
        waiting = list(answers)
        self.script = lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]

    def handle_error(self, *_):
        """A client that timed out has hung up."""


@pytest.fixture
def llm():
    with ScriptedLlm() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def settings(settings, llm, monkeypatch):
    monkeypatch.setenv("LIKEME_LLM_URL", f"http://{llm.host}/v1")
    monkeypatch.setenv("LIKEME_LLM_MODEL", "writer")
    return load_settings()
