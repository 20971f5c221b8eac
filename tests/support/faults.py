"""Running the command where things go wrong, and looking at what it leaves behind."""

import os
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from support.command import Done

MB = 1024 * 1024


def finished(process) -> Done:
    """Whatever went wrong, the user is never shown a traceback."""
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    assert b"Traceback" not in out + err, err.decode()[-3000:]
    return Done(process.returncode, out.decode(), err.decode())


def limited(kind, most):
    """For `preexec_fn`."""
    return lambda: resource.setrlimit(kind, (most, most))


def in_little_memory(cli, *arguments) -> Done:
    # Each thread's own heap would reserve 64 MB of the address space that is capped.
    env = os.environ | {"MALLOC_ARENA_MAX": "1"}
    return finished(cli.spawn(*arguments, preexec_fn=limited(resource.RLIMIT_AS, 768 * MB), env=env))


def numbered(count, *checks):
    """Cases whose variable `t` is their number, and which pass only with an output that starts with it."""
    own = {"type": "starts-with", "value": "{{t}}"}
    return [{"description": f"n{n}", "vars": {"t": f"{n}."}, "assert": [own, *checks]} for n in range(count)]


def query(cli, sql):
    with closing(sqlite3.connect(cli.home / "passbar.db")) as connection:
        return connection.execute(sql).fetchall()


def assert_sound(cli):
    assert (query(cli, "PRAGMA integrity_check"), query(cli, "PRAGMA foreign_key_check")) == ([("ok",)], [])


def is_running(pid):
    """An orphan that has ended stays a zombie where nothing collects it, as in many containers."""
    if sys.platform != "linux":
        return subprocess.run(["ps", "-p", str(pid)], capture_output=True, check=False).returncode == 0
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
