"""Commands that are killed or told to stop."""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.command import wait_until
from support.fake_server import Say
from support.faults import assert_sound, finished, is_running, numbered, query
from support.spans import export, listed, span

from passbar.store.cells import read_cells, save_cells
from passbar.store.database import MIGRATIONS, Store

CASES = 60


def saved(cli):
    runs = cli("list", "--json").json
    return runs[0]["passed"] if runs else 0


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)])
def test_a_stopped_run_keeps_its_finished_cells_and_resumes(cli, server, stop, code):
    def reply(call):
        return f"{call.raw.decode()} {'x' * 100_000}"

    server.script(lambda call: Say(reply(call), delay=0 if int(call.raw) < CASES // 2 else 60))
    app = {"id": server.url, "config": {"method": "POST", "body": "{{t}}", "transformResponse": "json.reply"}}
    tests = [
        {"description": f"n{n}", "vars": {"t": n}, "assert": [{"type": "starts-with", "value": "{{t}} "}]}
        for n in range(CASES)
    ]
    cli.suite(providers=[app], tests=[*tests, {"description": "left out", "vars": {"t": 0}}])
    process = cli.spawn(
        "eval", "--filter-pattern", "^n", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_until(lambda: saved(cli) == CASES // 2)
    process.send_signal(stop)
    _, err = process.communicate()
    assert (process.returncode, b"Traceback" in err) == (code, False)
    assert f"Incomplete: {CASES // 2} of {CASES} results saved" in cli("show").out

    server.script(reply)
    server.calls.clear()
    assert cli.eval("--resume").outcomes == ["pass"] * CASES
    assert len(server.calls) == CASES // 2
    assert [run["complete"] for run in cli("list", "--json").json] == [True]


def test_resume_refuses_a_suite_that_has_changed(cli):
    cli.check("a", {"type": "equals", "value": "a"})
    done = cli.eval("--resume", tests=[{"vars": {"t": "b"}}])
    assert (done.code, "has changed" in done.err) == (1, True)


def test_an_eval_killed_at_random_points_ends_with_each_cell_once(cli, server):
    chance, count = random.Random(1), 300
    server.script(lambda call: Say(call.last_message, delay=0.01), model="m")
    judged = {"type": "llm-rubric", "value": "Is a number", "provider": "openai:chat:judge"}
    cli.suite(providers=["openai:chat:m"], tests=numbered(count, judged))
    kept = set()
    for turn, calls in enumerate(sorted(chance.sample(range(1, 2 * count), 3))):
        process = cli.spawn("eval", "-j", 8, *["--resume"] * bool(turn))
        wait_until(lambda: len(server.calls) >= calls or process.poll() is not None)  # noqa: B023
        process.kill()
        finished(process)
        assert_sound(cli)
        before, kept = kept, set(query(cli, "SELECT * FROM cells"))
        assert before <= kept
        assert saved(cli) == len(kept)

    server.calls.clear()
    done = cli.eval("--resume")
    assert (done.code, done.outputs) == (0, [f"{n}." for n in range(count)])
    assert len(server.calls) <= 2 * (count - len(kept))
    assert query(cli, "SELECT COUNT(*) FROM scores") == [(2 * count,)]
    assert [run["passed"] for run in cli("list", "--json").json] == [count]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_an_eval_stopped_while_it_saves_many_cells_at_once_stores_each_once(cli, stop):
    """Instant cells are saved in large batches, on a second thread."""
    count = 6000
    cli.suite(tests=[{"vars": {"t": list(map(str, range(count)))}, "assert": [{"type": "equals", "value": "{{t}}"}]}])
    saved(cli)
    process = cli.spawn("eval")
    wait_until(lambda: query(cli, "SELECT COUNT(*) FROM cells")[0][0] > 40)
    process.send_signal(stop)
    finished(process)
    assert_sound(cli)
    assert cli("eval", "--resume", "--json").json["passed"] == count
    for table in ("cells", "samples", "scores"):
        assert query(cli, f"SELECT COUNT(*) FROM {table}") == [(count,)]


def test_an_import_killed_at_random_points_leaves_only_whole_traces(cli):
    chance, count = random.Random(2), 900
    records = (export(*(span(trace, one) for one in range(1, 11))) for trace in range(1, count + 1))
    cli.write("traces.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    listed(cli)
    for _ in range(2):
        before, process = len(listed(cli)), cli.spawn("traces", "import", "traces.jsonl")
        wait_until(lambda: query(cli, "SELECT COUNT(*) FROM traces")[0][0] > before or process.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.05))
        process.kill()
        finished(process)
        assert_sound(cli)
        assert query(cli, "SELECT COUNT(*) FROM spans") == [(10 * len(listed(cli)),)]
    assert cli("traces", "import", "traces.jsonl").code == 0
    assert [trace["span_count"] for trace in listed(cli)] == [10] * count


# Opens the store, and is killed just before the nth statement that changes its shape.
KILLED_WHILE_MIGRATING = """
import itertools, os, sys, peewee
from passbar.store.database import Store
execute, changes = peewee.Database.execute_sql, itertools.count(1)
def execute_or_die(self, sql, *rest, **options):
    if sql.startswith(("CREATE", "ALTER")) and next(changes) == int(sys.argv[1]):
        os.kill(os.getpid(), 9)
    return execute(self, sql, *rest, **options)
peewee.Database.execute_sql = execute_or_die
Store.open()
"""


def test_a_migration_killed_at_random_points_is_undone_and_then_succeeds(cli):
    for statement in random.Random(3).sample(range(2, 40), 4):
        died = subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING, str(statement)], check=False)
        assert died.returncode == -signal.SIGKILL
        assert query(cli, "SELECT name FROM sqlite_master") == []
    assert cli.eval(tests=numbered(1)).outcomes == ["pass"]
    assert query(cli, "SELECT COUNT(*) FROM schema_migration") == [(len(list(MIGRATIONS.glob("0*.py"))),)]


def test_an_upgrade_that_is_killed_leaves_the_old_store_whole(cli):
    cli.home.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "store/fixtures/0.1.0.db", cli.home / "passbar.db")
    asked = ("SELECT sql FROM sqlite_master", "SELECT * FROM cells", "SELECT * FROM traces")
    before = [query(cli, sql) for sql in asked]
    died = subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING, "2"], check=False)
    assert (died.returncode, [query(cli, sql) for sql in asked]) == (-signal.SIGKILL, before)
    assert (len(listed(cli)), query(cli, asked[1])) == (len(before[2]), before[1])
    assert_sound(cli)


STUCK = {
    "app.py": "import os, time\ndef call_api(*_):\n    open(f'pids/{os.getpid()}', 'w').close()\n    time.sleep(100)\n",
    "app.sh": "sleep 100 &\ntouch pids/$!\nwait\n",
}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_busy_scripts_end_with_the_run(cli, stop):
    pids = cli.folder / "pids"
    pids.mkdir()
    for name, code in STUCK.items():
        cli.write(name, code)
    cli.suite(providers=["file://app.py", "exec: sh app.sh"], tests=numbered(1))
    process = cli.spawn("eval")
    wait_until(lambda: len(list(pids.iterdir())) == len(STUCK))
    scripts = [int(file.name) for file in pids.iterdir()]
    process.send_signal(stop)
    finished(process)
    try:
        assert wait_until(lambda: not any(map(is_running, scripts)), 20)
    finally:
        for pid in filter(is_running, scripts):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def test_a_double_ctrl_c_lets_the_run_stop_in_good_order(cli, server):
    hook = "import os, signal\ndef afterAll(context):\n    os.kill(int(open('pid').read()), signal.SIGINT)\n"
    cli.write("hooks.py", hook + "    __import__('time').sleep(0.3)\n    open('cleaned', 'w').close()\n")
    server.script(lambda _: Say("late", delay=60))
    cli.suite(providers=["openai:chat:m"], tests=numbered(2), extensions=["file://hooks.py:afterAll"])
    process = cli.spawn("eval", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    cli.write("pid", str(process.pid))
    wait_until(lambda: server.calls)
    process.send_signal(signal.SIGINT)
    assert (finished(process).code, (cli.folder / "cleaned").exists()) == (130, True)


def test_a_save_that_is_repeated_after_its_commit_stores_each_score_once(cli):
    """As when the connection to PostgreSQL is cut before the commit is answered."""
    cli.eval(tests=numbered(3))
    with Store.open() as store:
        [(run_id,)] = query(cli, "SELECT id FROM runs")
        cells = list(read_cells(store, run_id))
        save_cells(store, run_id, cells)
        assert (list(read_cells(store, run_id)), [len(cell.scores) for cell in cells]) == (cells, [1, 1, 1])
