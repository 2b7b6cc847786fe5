"""`nada app`, as a real process on a loopback port."""

import errno
import os
import signal
import socket
import time
from contextlib import ExitStack

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nada.commands import app
from tests import driver

posix = pytest.mark.skipif(os.name != "posix", reason="It sends a POSIX signal and runs a script as the browser.")


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--port", "70000"], "There is no port 70000"),
        (["--port=-1"], "There is no port -1"),
        (["--port", "eighty"], "invalid int value: 'eighty'"),
        (["--host", "127..1"], "'127..1' is not a known host name or address"),
    ],
)
def test_a_bad_flag_gets_one_line(command, flags, words):
    code, out, err = command("app", *flags)
    assert (code, out, err.count("\n")) == (2, "", 1) and words in err


def test_a_busy_port_is_refused_if_it_was_asked_for(command, busy_port):
    message = f"nada: Port {busy_port} is in use or reserved. Choose another with --port.\n"
    assert command("app", "--port", busy_port) == (2, "", message)


def test_a_busy_port_is_passed_over_otherwise(monkeypatch, busy_port):
    monkeypatch.setattr(app, "USUAL_PORTS", (busy_port, 0))
    address, port = app.free_address("localhost", None)
    assert address == "127.0.0.1" and port not in (0, busy_port)


def test_another_machines_address_is_refused(command, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")

    monkeypatch.setattr(socket, "create_server", refuse)
    code, _, err = command("app")
    assert code == 2 and "is not an address of this machine" in err


@posix
def test_it_opens_the_browser_serves_this_machine_alone_and_stops_on_ctrl_c(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.part" && mv "{opened}.part" "{opened}"\n')
    browser.chmod(0o755)
    (tmp_path / "app.py").write_text("raise SystemExit('This is some other app.')")
    env = os.environ | {"BROWSER": str(browser), "PYTHONPATH": str(driver.ROOT)}
    with driver.serve([*driver.NADA, "app", "--port", "0"], cwd=tmp_path, env=env) as server, ExitStack() as stack:
        deadline = time.monotonic() + driver.PATIENCE
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        assert opened.read_text().strip() == server.url

        [listening] = [each.laddr for each in server.process.net_connections() if each.status == psutil.CONN_LISTEN]
        assert listening.ip == "127.0.0.1"

        def enter(name):
            """Connect to the test's own server, whatever name the request gives it."""
            return connect(f"ws://{name}:{listening.port}/_stcore/stream", sock=socket.create_connection(listening))

        stack.enter_context(enter("localhost"))
        with pytest.raises(InvalidStatus, match="403"):
            enter("other.invalid")

        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(driver.PATIENCE) == 130
        printed = server.log.read_text()
        assert printed.startswith(f"NADA is at {server.url} ") and printed.endswith("\nnada: stopped.\n")
        assert "Traceback" not in printed
