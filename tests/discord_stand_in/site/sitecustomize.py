"""Points discord.py at the stand-in, in every Python process that has this on its path."""

import os
import sys
import traceback


def point_at_stand_in() -> None:
    import discord.gateway
    import discord.http
    import yarl

    address = f"127.0.0.1:{os.environ['STAND_IN_PORT']}"
    discord.http.Route.BASE = f"http://{address}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")


try:
    # The engine never imports discord.py, which would add to the memory that is measured.
    if not {"engine.convert", "engine.jobs.process"}.intersection(sys.orig_argv):
        point_at_stand_in()
except BaseException:  # noqa: BLE001 (Python would carry on, and the process would call Discord)
    traceback.print_exc()
    os._exit(70)
