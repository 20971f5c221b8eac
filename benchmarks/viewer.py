#!/usr/bin/env python3
"""Time the server's start, and each kind of page, on a store with two large runs and many small ones."""

import argparse
import contextlib
import http.client
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from compare import seed_run

from passbar.store.database import Store

REQUESTS = 7


def _seed(home: str, cells: int, runs: int) -> None:
    with Store(Path(home, "passbar.db")) as store:
        for version in range(runs - 2):
            seed_run(store, 28, version)
        for version in range(2):
            seed_run(store, cells, version)


def megabytes(process: subprocess.Popen[str]) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


def fetch(connection: http.client.HTTPConnection, path: str) -> tuple[float, int, bytes]:
    started = time.perf_counter()
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read()
    if response.status not in (200, 202):
        sys.exit(f"{path} answered {response.status}: {body[:200]!r}")
    return (time.perf_counter() - started) * 1000, response.status, body


def _until_whole(connection: http.client.HTTPConnection, label: str, path: str) -> None:
    """A large run's first pages are partial, and ask again as the browser would."""
    started, times = time.perf_counter(), []
    while True:
        took, status, body = fetch(connection, path)
        times.append(took)
        if status == 200 and b'data-state="reading"' not in body:
            break
        time.sleep(1 if status == 202 else 0.2)
    whole = time.perf_counter() - started
    print(f"{label:<36}{times[0]:6.0f} ms first{max(times):6.0f} ms worst, whole after {whole:.1f} s")


def _time(connection: http.client.HTTPConnection, label: str, path: str) -> None:
    answers = [fetch(connection, path) for _ in range(REQUESTS)]
    times, body = [took for took, _, _ in answers], answers[0][2]
    size = f"{len(re.findall(rb'<[a-z]', body)):6,} elements" if b"<" in body else ""
    print(f"{label:<36}{statistics.median(times):6.0f} ms median{max(times):5.0f} ms worst{size}", flush=True)


@contextlib.contextmanager
def serving(home: str | Path) -> Iterator[tuple[subprocess.Popen[str], http.client.HTTPConnection]]:
    command, env = [sys.executable, "-m", "passbar", "serve", "--port", "0"], os.environ | {"PASSBAR_HOME": str(home)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            connection = http.client.HTTPConnection(re.findall(r"http://(\S+)", server.stdout.readline())[0])
            fetch(connection, "/healthz")
            yield server, connection
        finally:
            server.terminate()


def _measure(home: str, cells: int) -> None:
    started = time.perf_counter()
    with serving(home) as (server, connection):
        print(f"Ready in {time.perf_counter() - started:.2f} s, taking {megabytes(server):.0f} MB")
        _time(connection, "runs", "/runs")
        _time(connection, "one suite's runs, page 5", "/runs?suite=benchmark/passbar.yaml&page=5")
        _until_whole(connection, "matrix, never opened", "/runs/latest")
        _until_whole(connection, "text search, never opened", "/runs/previous?q=nowhere")
        for label, path in {
            "matrix": "/runs/latest",
            "matrix, last page": f"/runs/latest?page={cells}",
            "failures": "/runs/latest?only=failures",
            "errors": "/runs/latest?only=errors",
            "mandatory": "/runs/latest?only=mandatory",
            "columns differ": "/runs/latest?only=differ",
            "tag": "/runs/latest?tag=topic%3Dsafety",
            "text in most rows": "/runs/latest?q=refund",
            "text in one row": f"/runs/latest?q=ticket+{cells // 2 - 1}",
            "text in no row": "/runs/latest?q=nowhere",
            "failures, tag and text": "/runs/latest?only=failures&tag=topic%3Dsafety&q=tax+plan",
            "cell detail with history": "/runs/latest/cells/7/1",
            "API: runs": "/api/runs",
            "API: cells with text": "/api/runs/latest/cells?q=refund",
        }.items():
            _time(connection, label, path)
        print(f"After reading both runs: {megabytes(server):.0f} MB")
        _until_whole(connection, "comparison, never opened", "/compare/previous/latest")
        _time(connection, "comparison", "/compare/previous/latest?page=9")
        print(f"After comparing them: {megabytes(server):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the store there, and use it again next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        home = options.keep or temporary
        if not Path(home, "passbar.db").exists():
            _seed(home, options.cells, options.runs)
        _measure(home, options.cells)


if __name__ == "__main__":
    main()
