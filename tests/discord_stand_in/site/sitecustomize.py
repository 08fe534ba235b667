"""Points discord.py at the stand-in, in every Python process that has this on its path."""

import os
import traceback

try:
    import discord.gateway
    import discord.http
    import yarl

    _address = f"127.0.0.1:{os.environ['STAND_IN_PORT']}"
    discord.http.Route.BASE = f"http://{_address}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{_address}/gateway")
except BaseException:  # noqa: BLE001 (Python would carry on, and the process would call Discord)
    traceback.print_exc()
    os._exit(70)
