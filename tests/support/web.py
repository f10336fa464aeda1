"""Serving an app on loopback, reading its events, and opening it in Chromium.

The browser is the one named in TURNCHART_TEST_CHROMIUM, or else the first that PATH has.
"""

import json
import os
import shutil
import socket
import threading
import time
from contextlib import contextmanager

import attrs
import pytest

PATIENCE = 30
_OFF_THE_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def serving(app, port=0):
    """The address of a real server for `app`, since a test client cannot read a stream that stays open."""
    uvicorn = pytest.importorskip("uvicorn", reason="needs the web extra")
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none", timeout_graceful_shutdown=0.1))
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            until(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(PATIENCE)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


@attrs.frozen
class Event:
    kind: str
    id: str | None
    data: dict


class Events:
    def __init__(self, response):
        assert response.status_code == 200
        self._lines = response.iter_lines()

    def __iter__(self):
        fields = {}
        for line in self._lines:
            if line:
                name, _, value = line.partition(": ")
                fields[name] = value
            elif "data" in fields:
                yield Event(fields.get("event", "message"), fields.get("id"), json.loads(fields["data"]))
                fields = {}

    def through(self, kind, **wanted):
        """The next events, as far as the first of this kind whose data holds these values."""
        heard = []
        for event in self:
            heard.append(event)
            if event.kind == kind and wanted.items() <= event.data.items():
                return heard
        raise AssertionError(f"the stream ended after {heard}")


@contextmanager
def following(client, conversation, last=None):
    with client.stream("GET", f"{conversation}/events", headers={"last-event-id": last} if last else {}) as response:
        yield Events(response)


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("TURNCHART_TEST_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("needs Chromium on PATH, or named in TURNCHART_TEST_CHROMIUM")
    playwright.expect.set_options(timeout=PATIENCE * 1000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_OFF_THE_NETWORK)
        try:
            yield browser
        finally:
            browser.close()


class Tab:
    """The chat page as a person uses it. `faults` gathers script errors and breaches of its security policy."""

    def __init__(self, page, user):
        self.page, self.user, self.faults, self.requested = page, user, [], []
        self.box, self.log = page.get_by_role("textbox", name="Message"), page.get_by_role("log")
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda said: "Failed to load" in said.text or self.faults.append(said.text))
        page.on("request", lambda request: self.requested.append(request.url))

    def chip(self, label):
        return self.page.locator(".question").get_by_role("button", name=label, exact=True)

    def tap(self, label):
        self.chip(label).click()

    def say(self, text):
        self.box.fill(text)
        self.box.press("Enter")
