"""Starts the real app and a real browser, for the browser tests and the benchmarks."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
NADA = (sys.executable, "-m", "nada")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # A stray request is reported, and goes nowhere.
]
PATIENCE = 60
"""Seconds to wait for anything. It is generous because no test is about speed."""

# A widget waits a moment before it asks for a rerun, so one idle instant proves nothing.
_SETTLED = """quiet => {
    const app = document.querySelector('[data-testid=stApp]');
    const busy = app?.dataset.testScriptState !== 'notRunning' || app.dataset.testConnectionState !== 'CONNECTED'
        || document.querySelector('[data-testid=stSkeleton], [data-stale=true], .nada-chart:not([data-draws])');
    if (busy || !window.idleSince) window.idleSince = busy ? 0 : performance.now();
    return window.idleSince && performance.now() - window.idleSince >= quiet;
}"""

_PIXEL = """({_fullLayout: {xaxis, yaxis}}, [x, y]) =>
    ({x: xaxis._offset + xaxis.d2p(x), y: yaxis._offset + yaxis.d2p(y)})"""


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Popen
    log: Path
    """All that it has printed."""


@contextmanager
def serve(command=(*NADA, "app", "--no-browser", "--port", "0"), cwd=ROOT, env=None):
    """Run a command that serves on loopback, from when it prints its address until the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "server.log")
        with log.open("ab") as out:
            process = psutil.Popen(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out)
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := re.search(r"http://127\.0\.0\.1:\d+(?=\s)", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, f"No server:\n{log.read_text()}"
                time.sleep(0.02)
            yield Server(found[0], process, log)
        finally:
            family = [process, *process.children(recursive=True)] if process.poll() is None else []
            for member in family[:1]:
                member.terminate()
            for member in psutil.wait_procs(family, timeout=5)[1]:
                member.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visitor(browser, server, **options):
    """A new visitor's page. It fails at the end if a script threw, a traceback arose or a request left loopback."""
    context = browser.new_context(**{"base_url": server.url, "viewport": {"width": 1280, "height": 720}, **options})
    context.set_default_timeout(PATIENCE * 1000)
    faults, logged = [], len(server.log.read_text())

    def watch(url):
        address = urlsplit(url)
        if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
            faults.append(f"A request left this machine: {url}")

    context.on("request", lambda request: watch(request.url))
    context.on("page", lambda page: page.on("websocket", lambda socket: watch(socket.url)))
    context.on("weberror", lambda event: faults.append(f"A script threw: {event.error.stack or event.error}"))
    try:
        yield context.new_page()
        for page in context.pages:
            faults += page.get_by_test_id("stException").all_inner_texts()
    finally:
        context.close()
    if "Traceback" in (printed := server.log.read_text()[logged:]):
        faults.append(f"The server printed:\n{printed}")
    assert not faults, "\n".join(faults)


def settle(page, quiet=400):
    """Wait until the page has run and drawn its charts, and then stayed idle for `quiet` milliseconds."""
    page.evaluate("window.idleSince = 0")
    page.wait_for_function(_SETTLED, arg=quiet, polling=20)


def visit(page, path="/"):
    page.goto(path)
    settle(page)


def click_at(page, key, x, y):
    """Click the chart of this key at a point of its first axes."""
    plot = page.locator(f".st-key-{key} .js-plotly-plot")
    position = plot.evaluate(_PIXEL, [x, y])
    plot.hover(position=position, force=True)
    page.wait_for_timeout(100)  # Plotly reports the point that it last hovered over, and throttles hovering.
    plot.click(position=position, force=True)


def time_until_idle(page, act):
    """Seconds from the start of `act(page)` until the page last fell idle, to within about 20 ms."""
    began = time.time()
    act(page)
    settle(page)
    return page.evaluate("performance.timeOrigin + window.idleSince") / 1000 - began
