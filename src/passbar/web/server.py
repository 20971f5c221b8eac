"""Listening on an address and running the application there."""

import contextlib
import errno
import ipaddress
import socket
from collections.abc import Callable

import uvicorn

from passbar.core.errors import PassbarError
from passbar.store.database import Store
from passbar.web.app import create_app

SHUTDOWN_SECONDS = 5


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def listen(host: str, port: int, or_any_port: bool = False) -> socket.socket:
    if not is_loopback(host):
        raise PassbarError(
            f"Refusing to listen on {host}: with no accounts, anyone who can reach it could read every run and trace. "
            "Leave --host out, and reach it from another machine through an SSH tunnel."
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise PassbarError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
        if or_any_port:
            return listen(host, 0)
        raise PassbarError(f"Port {port} is in use. Choose another with --port; 0 takes any free one.") from None
    # asyncio sets this only on sockets that it made. Without it, a reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_server(store: Store, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the address once requests to it will be answered."""
    host, port = listener.getsockname()[:2]
    name = f"[{host}]" if ":" in host else host
    config = uvicorn.Config(
        create_app(store, [name]),
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="on",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    announce(f"http://{name}:{port}")
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
