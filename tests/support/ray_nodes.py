"""Real Ray nodes, in a network namespace that has only loopback: a cluster's head asks clouds where it is."""

import contextlib
import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.command import wait_until

CLONE_NEWNET = 0x40000000
ADDRESS = "127.0.0.1:6379"
SETTINGS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_MODE": "disabled"}
# A dead node is noticed in seconds, not half a minute.
WATCHFUL = {"RAY_health_check_initial_delay_ms": "0", "RAY_health_check_period_ms": "500"}


@contextlib.contextmanager
def loopback_only():
    """Moves this thread, and so the servers and processes that it starts, into the namespace."""
    if not (sys.platform == "linux" and shutil.which("ip") and find_spec("ray")):
        pytest.skip("Ray is tested on Linux, with iproute2 and the ray extra")
    libc = ctypes.CDLL(None)
    with Path("/proc/thread-self/ns/net").open() as usual:
        if libc.unshare(CLONE_NEWNET):
            pytest.skip("Ray is tested inside a network namespace, and making one takes root")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(usual.fileno(), CLONE_NEWNET) == 0


@contextlib.contextmanager
def node(name: str, folder: Path, head: bool = False):
    """One core. Scripts see its name as NODE_NAME."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    role = ["--head", "--include-dashboard=false", f"--temp-dir={folder}"] if head else [f"--address={ADDRESS}"]
    command = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", "--num-cpus=1", *role]
    command += ["--node-ip-address=127.0.0.1", "--object-store-memory=100000000", "--disable-usage-stats"]
    command += ["--min-worker-port=0", "--max-worker-port=0"]
    env = {key: value for key, value in os.environ.items() if key in ("PATH", "PYTHONPATH", "HOME")}
    env |= SETTINGS | WATCHFUL | {"NODE_NAME": name, "PASSBAR_HOME": str(folder / "store"), "PYTHONUNBUFFERED": "1"}
    log = folder / f"{name}.log"
    with log.open("w") as out:
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=out, stderr=out, start_new_session=True)

    def kill():
        """Workers end with their node."""
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    try:
        wait_until(lambda: "--block" in log.read_text() or process.poll() is not None)
        assert process.returncode is None, log.read_text()
        yield kill
    finally:
        kill()
