"""Refuses every address but loopback. It is on PYTHONPATH, so it holds in each Python process that a test starts."""

import ipaddress
import sys


def _is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host in (None, "", "localhost")
    return address.is_loopback or address.is_unspecified


def _refuse_outside_addresses(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not _is_local(host):
        raise PermissionError(f"tests may only use loopback, not {host}")


sys.addaudithook(_refuse_outside_addresses)
