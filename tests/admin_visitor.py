"""An operator who looks at the admin. It speaks Streamlit's protocol, so it needs no browser."""

import aiohttp
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from admin.app import VIEWS
from tests.discord_stand_in.server import PATIENCE_SECONDS


async def look_at_every_page(port: int, password: str) -> list[str]:
    """Returns the pages that did not show their title, or showed an exception."""
    cookies = aiohttp.CookieJar(unsafe=True)  # else it keeps none for a bare address
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", cookie_jar=cookies) as session:
        await session.post("/login", data={"password": password}, raise_for_status=True)
        async with session.ws_connect("/_stcore/stream", protocols=["streamlit"]) as socket:
            return [path for path in VIEWS if not await _is_drawn(socket, path)]


async def _is_drawn(socket: aiohttp.ClientWebSocketResponse, path: str) -> bool:
    request, elements = BackMsg(), []
    request.rerun_script.page_name = path
    await socket.send_bytes(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await socket.receive_bytes(timeout=PATIENCE_SECONDS))
        if message.HasField("script_finished"):
            titled = any(element.heading.body == VIEWS[path].title for element in elements)
            return titled and not any(element.HasField("exception") for element in elements)
        elements.append(message.delta.new_element)
