"""The guard before a stand-in for Streamlit, in this process. No request leaves it."""

import socket
import time

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from admin import password as passwords
from admin.address import Address
from admin.guard import Guard
from admin.password import Password

SOCKET = "ws://127.0.0.1:8501/_stcore/stream"


async def inside(scope, receive, send):
    if scope["type"] == "http":
        await PlainTextResponse("inside")(scope, receive, send)
        return
    connection = WebSocket(scope, receive, send)
    await connection.accept()
    async for text in connection.iter_text():
        await connection.send_text(text)


@pytest.fixture
def secret(store):
    return Password(store).reset()


@pytest.fixture
def client(store, secret):
    guard = Guard(inside, Address("127.0.0.1", 8501), Password(store))
    return TestClient(guard, base_url="http://127.0.0.1:8501")


def log_in(client, password):
    return client.post("/login", data={"password": password})


def test_nothing_passes_before_a_login_or_after_signing_out(client, secret):
    def reached():
        paths = ("/", "/members", "/media/a.csv", "/_stcore/upload_file/a/b", "/static/a.js")
        return {client.request(m, path).text == "inside" for path in paths for m in ("GET", "PUT")}

    assert reached() == {False}
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(SOCKET):
        pass
    assert "HttpOnly" in log_in(client, secret).history[0].headers["set-cookie"]
    assert reached() == {True}
    client.get("/logout")
    assert reached() == {False}


def test_wrong_passwords_are_slowed_even_for_the_right_one(client, secret, monkeypatch):
    monkeypatch.setattr(passwords, "FREE_FAILURES", -5)  # so that the wait is its longest
    assert [log_in(client, one).status_code for one in ("wröng", secret)] == [401, 429]
    later = time.monotonic() + passwords.LONGEST_WAIT_SECONDS
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert log_in(client, secret).text == "inside"
    assert log_in(client, "x" * 5000).status_code == 413


def test_a_reset_ends_even_an_open_socket(client, secret, store, likeme):
    log_in(client, secret)
    with client.websocket_connect(SOCKET) as stream:
        stream.send_text("before")
        assert stream.receive_text() == "before"
        new = likeme("admin", "--reset-password").stdout.split()[1]
        stream.send_text("after")
        with pytest.raises(WebSocketDisconnect):
            stream.receive_text()
    assert [log_in(client, one).status_code for one in (secret, new)] == [401, 200]
    assert new not in (store.home / "admin-password").read_text()


def test_a_pass_cannot_be_stretched_and_runs_out(store, secret, monkeypatch):
    given = Password(store).new_pass()
    assert Password(store).accepts(given)
    assert not any(map(Password(store).accepts, (f"9{given}", "", "é.é")))
    later = time.time() + passwords.PASS_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert not Password(store).accepts(given)


@pytest.mark.parametrize(
    "headers", [{"host": "other.test"}, {"host": "["}, {"origin": "http://other.test"}]
)
def test_another_site_is_refused_despite_a_login(client, secret, headers):
    log_in(client, secret)
    headers = headers | {"cookie": f"likeme-admin-8501={client.cookies['likeme-admin-8501']}"}
    assert client.get("/", headers=headers).status_code == 403
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(SOCKET, headers=headers):
        pass


def test_start_up_explains_ssh_an_open_address_and_a_taken_port(likeme):
    assert "ssh -N -L 9000:127.0.0.1:9000" in Address("127.0.0.1", 9000).directions()
    assert ["TLS" in Address(host, 1).directions() for host in ("::1", "0.0.0.0")] == [False, True]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = likeme("admin", "--port", taken.getsockname()[1])
    assert (result.exit_code, "LIKEME_ADMIN_PORT" in result.stderr) == (1, True)
