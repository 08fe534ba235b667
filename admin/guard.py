"""The door in front of Streamlit: no page, socket, upload or download passes without a login."""

from pathlib import Path
from string import Template
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from admin.address import Address
from admin.password import PASS_SECONDS, Password

ASSETS = Path(__file__).with_name("assets")
HEALTH = "/_stcore/health"
LONGEST_FORM = 1024
POLICY_VIOLATION = 1008
# Whatever a page might come to hold, the browser fetches nothing from another origin.
POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'self'"
)


class Guard:
    def __init__(self, app: ASGIApp, address: Address, password: Password) -> None:
        self._app, self._address, self._password = app, address, password
        self._cookie = f"likeme-admin-{address.port}"  # browsers share cookies between ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._socket(HTTPConnection(scope), receive, send)
        else:

            async def send_with_policy(message: Message) -> None:
                if message["type"] == "http.response.start":
                    headers = MutableHeaders(scope=message)
                    headers["Content-Security-Policy"] = POLICY
                    if not scope["path"].startswith("/static/"):
                        headers["Cache-Control"] = "no-store"
                await send(message)

            answer = await self._answer(Request(scope, receive))
            await (answer or self._app)(scope, receive, send_with_policy)

    def _is_own(self, connection: HTTPConnection) -> bool:
        """Given a foreign Origin, Streamlit would look up this machine's public address."""
        host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
        try:
            same_origin = origin is None or urlsplit(origin).netloc == host
            return same_origin and self._address.answers_to(urlsplit(f"//{host}").hostname)
        except ValueError:
            return False

    def _has_pass(self, connection: HTTPConnection) -> bool:
        return self._password.accepts(connection.cookies.get(self._cookie, ""))

    async def _socket(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        close = {"type": "websocket.close", "code": POLICY_VIOLATION}

        async def receive_while_allowed() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not self._has_pass(connection):
                await send(close)
                return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
            return message

        if self._is_own(connection) and self._has_pass(connection):
            await self._app(connection.scope, receive_while_allowed, send)
        else:
            await send(close)

    async def _answer(self, request: Request) -> Response | None:
        """None lets the request through."""
        path = request.scope["path"]
        if not self._is_own(request):
            return PlainTextResponse("Open the admin at the address that it printed.", 403)
        if path == "/login":
            return await self._log_in(request) if request.method == "POST" else _form()
        if path == "/logout":
            response = RedirectResponse("/login", 303)
            response.delete_cookie(self._cookie)
            return response
        return (
            None if path == HEALTH or self._has_pass(request) else RedirectResponse("/login", 303)
        )

    async def _log_in(self, request: Request) -> Response:
        body = b""
        async for piece in request.stream():
            if len(body := body + piece) > LONGEST_FORM:
                return _form("That is too long to be the password.", 413)
        [attempt, *_] = parse_qs(body.decode(errors="replace")).get("password", [""])
        if seconds := self._password.seconds_to_wait():
            return _form(f"Too many wrong passwords. Try again in {seconds} s.", 429)
        if not self._password.check(attempt):
            return _form("That is not the password.", 401)
        response = RedirectResponse("/", 303)
        response.set_cookie(
            self._cookie,
            self._password.new_pass(),
            PASS_SECONDS,
            httponly=True,
            samesite="strict",
            secure=request.scope["scheme"] == "https",
        )
        return response


def _form(problem: str = "", status: int = 200) -> Response:
    page, logo = ((ASSETS / name).read_text("utf-8") for name in ("login.html", "icon.svg"))
    return HTMLResponse(Template(page).substitute(problem=problem, logo=logo), status)
