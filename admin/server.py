"""Starting Streamlit so that it speaks to nobody but a browser that has logged in."""

import logging
import signal
import sys
import tomllib
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from admin.address import Address
from admin.app import main
from admin.guard import ASSETS, Guard
from admin.password import Password
from engine.app import Engine
from engine.jobs.import_task import MOST_MEGABYTES
from engine.jobs.standby import standing_by
from engine.logs import WithoutQuotes, start_logging


def _dotted(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in table.items():
        flat |= (
            _dotted(value, f"{prefix}{name}.") if type(value) is dict else {prefix + name: value}
        )
    return flat


def _keep_texts_out_of_the_log(record: logging.LogRecord) -> bool:
    if record.exc_info:
        record.exc_text = WithoutQuotes().formatException(record.exc_info)
    return True


def serve(engine: Engine, address: Address, password: Password) -> None:
    # Given to `run`, these override any Streamlit settings of the user's own.
    config = _dotted(tomllib.loads((ASSETS / "streamlit.toml").read_text("utf-8"))) | {
        "server.address": address.host,
        "server.port": address.port,
        "server.maxUploadSize": MOST_MEGABYTES,
    }
    start_logging()
    logging.getLogger("streamlit.error_util").addFilter(_keep_texts_out_of_the_log)
    for talkative in ("uvicorn.error", "bm25s"):  # they set their own level, later
        logging.getLogger(talkative).addFilter(lambda record: record.levelno > logging.INFO)
    # Uvicorn raises the signal again once it has stopped, which would skip all cleaning up.
    for number in filter(None, (signal.SIGTERM, getattr(signal, "SIGBREAK", None))):
        signal.signal(number, lambda *_: sys.exit(0))
    app = st.App(partial(main, engine), middleware=[Middleware(Guard, address, password)])
    with standing_by(engine), suppress(KeyboardInterrupt):
        app.run(config=config)
