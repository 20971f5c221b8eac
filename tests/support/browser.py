"""Fixtures for a real `passbar serve` and a real Chromium: `site`, `page` and `new_page`."""

import asyncio
import contextlib
import json
import re
import shutil
import subprocess
import urllib.error
import urllib.request
from dataclasses import dataclass
from email.message import Message

import pytest

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Site:
    """`passbar serve` in its own process, on the test's store. A restart keeps the port."""

    def __init__(self, cli):
        self._cli, self.port = cli, 0
        self._log = cli.folder.parent / "server.log"

    def start(self, *arguments):
        with self._log.open("ab") as log:
            self.process = self._cli.spawn("serve", "--port", self.port, *arguments, stderr=log)
        address = re.search(r"http://\S+:(\d+)", self.process.stdout.readline().decode())
        assert address, self.log
        self.url, self.port = address[0], int(address[1])
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
            try:
                self.process.communicate(timeout=15)
            except subprocess.TimeoutExpired:
                self.kill()
                raise

    @property
    def log(self):
        return self._log.read_text()

    def request(self, method, path, body=None, headers=None) -> Answer:
        """Bytes are sent as they are, and any other body as JSON."""
        if body is not None and not isinstance(body, bytes):
            body, headers = json.dumps(body).encode(), {"Content-Type": "application/json", **(headers or {})}
        request = urllib.request.Request(self.url + path, body, headers or {}, method=method)
        try:
            response = urllib.request.urlopen(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return Answer(response.status, response.headers, response.read())

    def get(self, path, headers=None) -> Answer:
        return self.request("GET", path, headers=headers)

    def post(self, path, body=b"", headers=None) -> Answer:
        return self.request("POST", path, body, headers)


@pytest.fixture
def site(cli):
    running = Site(cli).start()
    yield running
    running.stop()
    assert "Traceback" not in running.log, running.log


@contextlib.contextmanager
def _running_loop(loop):
    """Playwright needs its loop marked as running in this thread, and `asyncio.run` refuses while one is."""
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


@pytest.fixture(scope="session")
def _chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "The browser tests need chromium on PATH."
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        loop = asyncio.get_running_loop()
        with _running_loop(None):
            yield launched, loop
        launched.close()


@pytest.fixture
def browser(_chromium, monkeypatch):
    """One browser serves the whole session."""
    launched, loop = _chromium
    monkeypatch.setattr(asyncio, "run", _running_loop(None)(asyncio.run))
    with _running_loop(loop):
        yield launched


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies. A script error, a policy violation or an outside request fails the test."""
    contexts, faults = [], []

    def watch_request(request):
        if not re.match(r"http://(127\.0\.0\.1|localhost):|file:|data:|blob:", request.url):
            faults.append(f"fetched {request.url}")

    def open_page(base_url=None, **options):
        contexts.append(
            browser.new_context(base_url=base_url, **{"viewport": {"width": 1440, "height": 900}} | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", watch_request)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(site, new_page):
    """A 1440x900 page on `site`, so that `page.goto("/runs")` works."""
    return new_page(site.url)
