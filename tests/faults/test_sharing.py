"""Several commands and the server on one store."""

import itertools
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from support.command import wait_until
from support.faults import assert_sound, finished, numbered
from support.spans import export, listed, span


def test_several_first_runs_share_one_new_store(cli):
    cli.suite(tests=numbered(200))
    runs = [finished(process) for process in [cli.spawn("eval") for _ in range(3)]]
    assert [(done.code, done.err) for done in runs] == [(0, "")] * 3
    assert [run["passed"] for run in cli("list", "--json").json] == [200] * 3


def test_a_run_waits_for_a_locked_store_and_does_not_pile_up_unsaved_calls(cli, server):
    count = 3000
    server.script(lambda call: call.last_message)
    cli.suite(providers=["openai:chat:m"], tests=[{"vars": {"t": list(map(str, range(count)))}}])
    process = cli.spawn("eval", "--json", "-j", 8)
    wait_until(lambda: len(server.calls) > 100)
    with closing(sqlite3.connect(cli.home / "passbar.db", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        time.sleep(1.5)
        made = len(server.calls)
        time.sleep(0.5)
        assert len(server.calls) == made < count
    assert (finished(process).json["unchecked"], len(server.calls)) == (count, count)


def test_runs_meet_no_lock_and_a_killed_server_loses_nothing_acknowledged(cli, site):
    numbers, acknowledged = itertools.count(1), []

    def send():
        for number in numbers:
            if site.post("/v1/traces", export(*(span(number, one) for one in range(1, 21)))).status == 200:
                acknowledged.append(f"{number:032x}")

    cli.suite(tests=numbered(200))
    with ThreadPoolExecutor(3) as senders:
        try:
            for _ in range(3):
                senders.submit(send)
            processes = [cli.spawn("eval") for _ in range(2)]
            pages = [site.get(path).status for path in ("/", "/traces", "/api/runs")]
            runs = [finished(process) for process in processes]
            enough = len(acknowledged) + random.Random(4).randrange(5, 20)
            wait_until(lambda: len(acknowledged) > enough)
        finally:
            site.kill()
    assert (pages, [(done.code, done.err) for done in runs]) == ([200] * 3, [(0, "")] * 2)
    assert [run["passed"] for run in cli("list", "--json").json] == [200] * 2
    traces = listed(cli)
    assert set(acknowledged) <= {trace["trace_id"] for trace in traces}
    assert {trace["span_count"] for trace in traces} == {20}
    assert_sound(cli)
