"""Listening on an address and running the application there."""

import contextlib
import errno
import ipaddress
import socket
from collections.abc import Callable, Sequence

import uvicorn
from yarl import URL

from passbar.accounts.hashing import password_hasher
from passbar.core.errors import PassbarError
from passbar.store.accounts import has_users
from passbar.store.database import Store
from passbar.web.app import create_app

SHUTDOWN_SECONDS = 5


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def require_users(store: Store, host: str, public_urls: Sequence[URL]) -> None:
    """Call it before `listen`."""
    if has_users(store):
        # So that a missing library shows now, and not at the first sign-in.
        password_hasher()
    elif public_urls or not is_loopback(host):
        what = f"serve {public_urls[0]}" if public_urls else f"listen on {host or 'every address'}"
        raise PassbarError(
            f"Refusing to {what}: with no users, anyone who can reach it could read every run and trace. "
            "Add the first with `passbar users add NAME`."
        )


def listen(host: str, port: int, or_any_port: bool = False) -> socket.socket:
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


def run_server(
    store: Store, listener: socket.socket, announce: Callable[[str], None], public_urls: Sequence[URL] = ()
) -> None:
    """Serve until interrupted. `announce` gets the address once requests to it will be answered."""
    host, port = listener.getsockname()[:2]
    name = f"[{host}]" if ":" in host else host
    shared = bool(public_urls) or not is_loopback(host)
    # A shared server's names are unknown unless given. Rebinding one gains nothing, as it carries no cookie.
    names = None if shared and not public_urls else [name, *(url.host_subcomponent or "" for url in public_urls)]
    config = uvicorn.Config(
        create_app(store, names, shared, behind_tls=any(url.scheme == "https" for url in public_urls)),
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
