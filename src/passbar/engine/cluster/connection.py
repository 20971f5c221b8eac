"""Joining a Ray cluster, or starting one that keeps to this machine."""

import contextlib
import logging
import os
import re
import secrets
import socket
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch
from urllib.parse import urlsplit

from passbar.core.errors import PassbarError, install_hint
from passbar.core.plan import Plan
from passbar.core.text import excerpt
from passbar.engine.cluster.shipment import pack

if TYPE_CHECKING:
    from passbar.engine.cluster.dispatch import Cluster

CONNECT_SECONDS = 5
_LOCAL = re.compile(r"local(?::([1-9]\d*))?")
# Ray reads these as it is imported.
_ALWAYS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}
# Whatever its name says, this makes Ray use 127.0.0.1 on Linux too, and not ask for a route out to learn its address.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Unaided, Ray would try for many minutes on a port that something else listens on.
_IMPATIENT = {"RAY_NUM_REDIS_GET_RETRIES": "1", "RAY_py_gcs_connect_timeout_s": str(CONNECT_SECONDS)}


@contextlib.contextmanager
def connect(address: str, plan: Plan) -> Iterator["Cluster"]:
    local = _LOCAL.fullmatch(address)
    if local:
        # The token keeps this machine's other users from running code in the cluster.
        settings = _LOOPBACK | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    else:
        _require_listener(address)
        settings = {name: os.environ.get(name, value) for name, value in _IMPATIENT.items()}
    # Ray puts sockets in its folder, and their paths must be short.
    with tempfile.TemporaryDirectory(dir="/tmp" if os.name == "posix" else None, ignore_cleanup_errors=True) as folder:
        archive = Path(folder, "suite.zip")
        shipment = pack(plan, archive, same_machine=bool(local))
        # Ray prints its news of dead workers to stdout, where it would break `--json`.
        with patch.dict(os.environ, _ALWAYS | settings), contextlib.redirect_stdout(sys.stderr):
            import ray

            from passbar.engine.cluster.dispatch import Cluster

            options = {"runtime_env": {"working_dir": str(archive)}, "log_to_driver": False}
            try:
                if local:
                    _start_here(local[1] and int(local[1]), folder, options)
                else:
                    _init(address, f"Could not join the Ray cluster at {address}", options)
                yield Cluster(plan, shipment, is_node="://" not in address)
            finally:
                ray.shutdown()


def _require_listener(address: str) -> None:
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port and parts.scheme in ("", "ray")):
        raise PassbarError(f'--ray takes local, local:CORES, auto, HOST:PORT or ray://HOST:PORT, not "{address}".')
    if parts.scheme and not find_spec("grpc"):
        raise PassbarError(f"A ray:// address needs Ray's client. {install_hint('ray')}")
    try:
        socket.create_connection((host, port), CONNECT_SECONDS).close()
    except OSError as error:
        raise PassbarError(
            f"Could not reach a Ray cluster at {address}: {error.strerror or error}. "
            "Check the address, or use --ray local to start one on this machine."
        ) from None


def _start_here(cores: Any, folder: str, options: dict[str, Any]) -> None:
    # Even with the dashboard and usage reports off, the dashboard's process starts and asks the metadata services of
    # three clouds where it is. No setting prevents that. A machine with TPUs is asked about too, unless it has none.
    with patch("ray._private.node.Node.start_api_server"):
        own = {"num_cpus": cores, "resources": {"TPU": 0}, "include_dashboard": False, "_temp_dir": folder}
        _init("local", "Could not start Ray on this machine", options | own)


def _init(address: str, failure: str, options: dict[str, Any]) -> None:
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, **options)
    # Ray raises a different class for a wrong token, another version and a machine that is not a node.
    except Exception as error:
        raise PassbarError(f"{failure}: {excerpt(str(error), 600)}") from None
