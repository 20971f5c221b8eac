"""The trace receiver: its speed, its memory, kill -9 under load, and lists at a million spans.

    python benchmarks/traces.py [--spans 1000000]

It needs Linux, and about 3 GB of temporary disk for each million spans.
"""

import argparse
import http.client
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
from peewee import fn

from passbar.core.results import Outcome, Score
from passbar.store.database import Store, pack
from passbar.store.trace_scores import save_trace_scores
from passbar.store.trace_tables import Spans
from passbar.store.traces import save_feedback, save_traces
from passbar.traces.feedback import read_feedback
from passbar.traces.reading import read_details
from passbar.traces.summary import searchable_text

SAMPLE = (Path(__file__).parents[1] / "tests/traces/captures/openinference.pb").read_bytes()
SPANS = [s for r in TracesData.FromString(SAMPLE).resource_spans for c in r.scope_spans for s in c.spans]
SAMPLE_IDS = sorted({span.trace_id for span in SPANS})
# An exporter sends up to 512 spans at once.
COPIES = 512 // len(SPANS)
PASSBAR = [sys.executable, "-m", "passbar"]
QUERIES = [
    "", "page=200", "feedback=negative", "error=true", "since=24h", "model=gpt-4o-mini-2024", "model=none-such",
    "min_latency=9s", "min_cost=0.01", "score=tone&outcome=fail", "score=safety&outcome=fail",
    "outcome=pass", "outcome=fail", "score=tone", "search=refund", "search=ticket77777",
    "search=%22same+card%22&feedback=negative", "project=meridian-support-bot", "session=conv-5000", "sample=50&seed=7",
    "search=%E9%80%80%E6%AC%BE",
]  # fmt: skip
chance = random.Random(1)


def request_body() -> tuple[bytes, list[str]]:
    """Copies of the sample. Each has its own ids, words and personal data, so that masking cannot reuse its work."""
    copies, ids = [], []
    for _ in range(COPIES):
        copy, word = SAMPLE, "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=8)).encode()
        for old in SAMPLE_IDS:
            copy = copy.replace(old, new := chance.randbytes(16))
            ids.append(new.hex())
        for old in (b"asha.rao", b"Meridian", b"same car", b"invoices", b"Pro-rate", b"Annual p"):
            copy = copy.replace(old, word)
        copy = copy.replace(b"555-0143", b"555-%04d" % chance.randrange(10**4))
        copy = copy.replace(b"chatcmpl", word).replace(b"INV-1042", b"INV-%04d" % chance.randrange(10**4))
        copies.append(copy)
    # Protobuf messages that are joined end to end merge their lists.
    return b"".join(copies), ids


class Server:
    def __init__(self) -> None:
        self.process = subprocess.Popen([*PASSBAR, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
        self.port = int(re.search(r":(\d+)", self.process.stdout.readline())[1])
        self.call("/healthz")

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def call(self, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/x-protobuf"})
        response = connection.getresponse()
        return response.status, response.read()

    def megabytes(self) -> float:
        return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def span_counts() -> Counter[str]:
    listed = subprocess.run([*PASSBAR, "traces", "list", "--json", "-n", "1000000"], capture_output=True, check=True)
    return Counter({trace["trace_id"]: trace["span_count"] for trace in json.loads(listed.stdout)})


def throughput() -> None:
    bodies = [request_body()[0] for _ in range(40)]
    with Server() as server:
        print(f"Idle server: {server.megabytes():.0f} MB")
        server.call("/v1/traces", SAMPLE)
        started, cpu = time.perf_counter(), server.cpu_seconds()
        with ThreadPoolExecutor(2) as senders:
            assert {status for status, _ in senders.map(lambda body: server.call("/v1/traces", body), bodies)} == {200}
        took, cpu = time.perf_counter() - started, server.cpu_seconds() - cpu
        stored = span_counts().total() - len(SPANS)
        print(
            f"Masked and queryable: {stored:,} spans, {stored / took:,.0f} a second ({stored / cpu:,.0f} a CPU second)"
        )
        print(f"Idle after that load: {server.megabytes():.0f} MB")


def kill_under_load(folder: Path) -> None:
    suite = {"prompts": ["{{n}}"], "providers": ["echo"], "defaultTest": {"assert": [{"type": "regex", "value": "."}]}}
    (folder / "passbar.json").write_text(json.dumps(suite | {"tests": [{"vars": {"n": n}} for n in range(5000)]}))
    acknowledged: list[list[str]] = []

    def send() -> None:
        while True:
            body, ids = request_body()
            if server.call("/v1/traces", body)[0] == 200:
                acknowledged.append(ids)

    with ThreadPoolExecutor(3) as senders, Server() as server:
        for _ in range(3):
            senders.submit(send)
        done = subprocess.run([*PASSBAR, "eval", "--json"], cwd=folder, capture_output=True, text=True)
        time.sleep(1)
    counts, sent = span_counts(), len(acknowledged) * COPIES * len(SPANS)
    lost = sent - sum(counts[key] for ids in acknowledged for key in ids)
    print(f"kill -9 under load: {lost} of {sent:,} acknowledged spans lost")
    locks = done.stderr.count("locked")
    passed = json.loads(done.stdout)["passed"] if done.stdout else 0
    print(f"An eval meanwhile: exit {done.returncode}, {passed:,} of 5,000 passed, {locks} lock errors")


def seed(wanted: int) -> None:
    """Write the rows that the receiver would, without decoding and masking each copy again."""
    with Store.open() as store:
        store.db.execute_sql("PRAGMA cache_size = -400000")
        store.db.execute_sql("PRAGMA synchronous = off")
        details = read_details(store, [key.hex() for key in SAMPLE_IDS])
        kinds = [
            (d.trace, searchable_text(d.trace, d.steps), [(s.span.id, pack(s.span)) for s in d.steps]) for d in details
        ]
        count, now = wanted * len(kinds) // len(SPANS) + 1, time.time()
        copies = zip(range(count), itertools.cycle(kinds))
        while some := list(itertools.islice(copies, 20_000)):
            summaries, spans, feedback, scores = [], [], [], []
            for number, (trace, words, bodies) in some:
                key = chance.randbytes(16).hex()
                changes = {"trace_id": key, "session_id": f"conv-{number // 2}", "user_id": f"cust-{number % 9000}"}
                changes |= {"started_at": now - 30 * 86400 * (1 - number / count)}
                copy = replace(trace, latency_ms=chance.lognormvariate(6.5, 0.8), **changes)
                summaries.append((copy, f"{words} ticket{number} {key}"))
                spans += [(key, span_id, body) for span_id, body in bodies]
                if number % 10 == 0:
                    feedback.append(read_feedback({"id": "1", "trace_id": key, "value": chance.random() < 0.6}))
                for name, passing in (("tone", 0.9), ("safety", 0.999)):
                    scores.append((key, Score(name, Outcome.PASS if chance.random() < passing else Outcome.FAIL)))
            with store.transaction():
                store.insert(Spans, spans)
                save_traces(store, summaries)
                save_feedback(store, feedback)
                save_trace_scores(store, scores, [])


def lists() -> None:
    with Store.open() as store, Server() as server:
        print(
            f"At {store.rows(Spans.select(fn.COUNT(Spans.id)))[0][0]:,} spans, the median of 3, in ms (and server CPU):"
        )
        one = json.loads(server.call("/api/traces?limit=1")[1])[0]["trace_id"]
        for path in [
            *(f"/traces?{query}" for query in QUERIES),
            f"/traces/{one}",
            "/traces/charts",
            "/traces/charts?since=24h",
            "/traces/charts?outcome=fail",
        ]:
            times, cpu = [], server.cpu_seconds()
            for _ in range(3):
                started = time.perf_counter()
                assert server.call(path)[0] == 200, path
                times.append(1000 * (time.perf_counter() - started))
            print(f"  {statistics.median(times):6.0f} ({1000 * (server.cpu_seconds() - cpu) / 3:4.0f})  {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--spans", type=int, default=1_000_000, help="how many the lists are timed at")
    spans_wanted = parser.parse_args().spans
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["PASSBAR_HOME"] = str(Path(temporary, "home"))
        throughput()
        kill_under_load(Path(temporary))
        seed(spans_wanted)
        lists()
