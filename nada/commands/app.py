"""`nada app`: serve the app, and open it in a browser once it answers."""

import errno
import os
import socket
import threading
import time
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from http.client import HTTPConnection
from ipaddress import ip_address
from pathlib import Path

from nada.errors import NadaError

PACKAGE = Path(__file__).resolve().parents[1]
SCRIPT = PACKAGE / "_app/app.py" if (PACKAGE / "_app").is_dir() else PACKAGE.parent / "app.py"
"""A wheel carries the app inside the package. A checkout has it alongside."""
USUAL_PORTS = range(8501, 8601)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="The address to listen on. By default only this machine can connect; 0.0.0.0 lets a whole class in.",
    )
    parser.add_argument("--port", type=int, metavar="P", help="The port. By default, the first free one from 8501.")
    parser.add_argument("--no-browser", action="store_true", help="Only print the address.")


def execute(options: Namespace) -> None:
    address, port = free_address(options.host, options.port)
    if ip_address(address).is_loopback:
        # Otherwise any web page could reach the app, by pointing a name of its own at this machine.
        os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", f"localhost {options.host} {address}")
    threading.Thread(target=announce, args=(address, port, not options.no_browser), daemon=True).start()

    from nada.ui.server import serve  # Streamlit is slow to import, and a bad flag should be refused at once.

    serve(SCRIPT, address, port)


def free_address(host: str, port: int | None) -> tuple[str, int]:
    """A numeric address and a port that a server can listen on. Port 0 stands for any free one."""
    if port is not None and not 0 <= port <= 65535:
        raise NadaError(f"There is no port {port}. Give --port a number from 1024 to 65535.")
    remedy = "Give --host 127.0.0.1 for this machine alone, or 0.0.0.0 for a whole class."
    try:
        # IPv4 first, since that is what a machine with both is surest to have configured.
        family, *_, (address, *_) = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError):
        raise NadaError(f"{host!r} is not a known host name or address. {remedy}") from None
    for candidate in USUAL_PORTS if port is None else (port,):
        try:
            with socket.create_server((address, candidate), family=family) as probe:
                return probe.getsockname()[:2]
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise NadaError(f"{host!r} is not an address of this machine. {remedy}") from None
    raise NadaError(f"Port {candidate} is in use or reserved. Choose another with --port.")


def announce(address: str, port: int, browse: bool) -> None:
    """Print the app's address as soon as it answers there."""
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while not answers(local, port):
        time.sleep(0.05)
    url = f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}"
    print(f"NADA is at {url} (Ctrl-C stops it).", flush=True)
    if local != address:
        print(f"Anyone who can reach this machine can use it, at http://{socket.gethostname()}:{port}", flush=True)
    if browse:
        webbrowser.open(url)


def answers(address: str, port: int) -> bool:
    connection = HTTPConnection(address, port, timeout=5)
    with suppress(OSError):
        connection.request("GET", "/_stcore/health", headers={"Connection": "close"})
        with connection.getresponse() as response:
            return response.status == 200
    return False
