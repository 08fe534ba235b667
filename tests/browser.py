"""The real admin in a real Chromium, both of which reach nothing but loopback."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from playwright.sync_api import Page, sync_playwright

from scripts.bootstrap import find_browser

PATIENCE_SECONDS = 300
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running_admin(*command, **options):
    """Yields its address and password. The command must be one that prints a new password."""
    port = free_port()
    arguments = [sys.executable, "-m", "cli", *command, "--port", str(port)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            password = next(line.split()[1] for line in process.stdout if "Password: " in line)
            while process.poll() is None and not _listens(port):
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", password
        finally:
            process.terminate()


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@dataclass
class Visit:
    page: Page
    origin: str
    foreign: list = field(default_factory=list)  # attempts to reach any other origin

    def log_in(self, password):
        self.page.goto(self.origin)
        self.page.get_by_label("Password").fill(password)
        self.page.get_by_role("button", name="Sign in").click()

    def open(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        self.page.get_by_role("heading", name=title, level=1).wait_for()
        self.settle()

    def settle(self):
        self.page.locator('[data-test-script-state="notRunning"]').wait_for()

    def press(self, label):
        self.page.get_by_role("button", name=re.compile(rf"\b{label}$")).last.click()


@contextmanager
def visiting(origin, **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
        page = browser.new_page(**{"viewport": {"width": 1360, "height": 900}} | options)
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        visit = Visit(page, origin)

        def refuse(route):
            visit.foreign.append(route.request.url)
            route.abort()

        def note_if_blocked(message):
            # The admin's own policy stops such a request before it can be routed.
            if "Content Security Policy" in message.text:
                visit.foreign.append(message.text)

        page.route(re.compile(f"^(?!{re.escape(origin)}/)"), refuse)
        page.on("console", note_if_blocked)
        yield visit
        browser.close()
