"""The store on PostgreSQL: ingestion by one server and by two, kill -9 under load, an eval, `store copy` and lists.

    python benchmarks/postgres.py [--spans 200000]

It starts its own cluster on loopback, with PostgreSQL's default settings, so every commit is written to the disk.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import traces

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.cluster import Cluster


def use_new_database(cluster: Cluster, name: str) -> None:
    cluster.sql(f"CREATE DATABASE {name}")
    os.environ["PASSBAR_DATABASE_URL"] = cluster.url(name)


def timed(*arguments: str | Path) -> tuple[float, dict]:
    started = time.perf_counter()
    done = subprocess.run([*traces.PASSBAR, *arguments, "--json"], capture_output=True, check=True)
    return time.perf_counter() - started, json.loads(done.stdout)


def two_servers() -> None:
    bodies = [traces.request_body()[0] for _ in range(40)]
    with traces.Server() as one, traces.Server() as other, ThreadPoolExecutor(4) as senders:
        for server in (one, other):
            server.call("/v1/traces", traces.SAMPLE)
        started = time.perf_counter()
        answers = senders.map(lambda server, body: server.call("/v1/traces", body)[0], [one, other] * 20, bodies)
        assert set(answers) == {200}
        took = time.perf_counter() - started
    stored = traces.span_counts().total() - len(traces.SPANS)
    print(f"Two servers: {stored:,} spans, {stored / took:,.0f} a second")


def evaluate(suite: Path, database: str) -> None:
    took, run = timed("eval", "-c", suite)
    print(f"An eval of {run['passed']:,} cases on {database}: {took:.2f} s")


def copy() -> None:
    took, copied = timed("store", "copy")
    megabytes = timed("store", "info")[1]["bytes"] / 2**20
    rows = copied["rows"]
    print(f"store copy: {sum(rows.values()):,} rows, {rows['spans']:,} spans, in {took:.1f} s, to {megabytes:,.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--spans", type=int, default=200_000, help="how many are copied, and the lists are timed at")
    spans_wanted = parser.parse_args().spans
    with tempfile.TemporaryDirectory() as temporary, Cluster(durable=True) as postgres:
        os.environ["PASSBAR_HOME"] = str(Path(temporary, "home"))
        use_new_database(postgres, "ingest")
        traces.throughput()
        traces.kill_under_load(Path(temporary))
        evaluate(Path(temporary, "passbar.json"), "PostgreSQL")
        use_new_database(postgres, "shared")
        two_servers()

        del os.environ["PASSBAR_DATABASE_URL"]
        with traces.Server() as first:
            first.call("/v1/traces", traces.SAMPLE)
        evaluate(Path(temporary, "passbar.json"), "SQLite")
        traces.seed(spans_wanted)
        use_new_database(postgres, "copied")
        copy()
        traces.lists()
