"""Runs on a real cluster of two nodes, each with one core. Only the hosted models are fake."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import msgspec
import pytest
from support.command import Done, wait_until
from support.fake_server import Say
from support.ray_nodes import ADDRESS, SETTINGS, loopback_only, node
from support.scanning import LEAK, NO, app, found, scan
from support.spans import listed, load

from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.runs import find_run

# It logs each call where the test can read it, and holds a prompt with "held" in it until the test lets go.
APP = """
import os, pathlib, time

def call_api(prompt, options, context):
    here = pathlib.Path(options["config"]["log"])
    with (here / "calls").open("a") as log:
        log.write(f"{os.environ.get('NODE_NAME')} {os.getppid()} {prompt.split()[-1]}\\n")
    while "held" in prompt.split()[-1] and not (here / "go").exists():
        time.sleep(0.02)
    time.sleep(options["config"].get("seconds", 0))
    return {"output": prompt + "!"}
"""
HISTORY = "{% for turn in _conversation %}[{{ turn.output }}]{% endfor %} {{t}}"
RUBRIC = {"type": "llm-rubric", "value": "It is kind.", "provider": "openai:judge"}
GEVAL = {"type": "g-eval", "value": "It is clear.", "provider": "openai:grader"}


@pytest.fixture(scope="module")
def nodes():
    """The nodes' own folder, which has Ray's logs. Its path is short because it has sockets too."""
    with loopback_only(), tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        with node("head", folder, head=True), node("second", folder):
            yield folder


class Runs:
    def __init__(self, cli, log, stack):
        self.cli, self.log, self._stack = cli, log, stack
        self.app = {"id": "file://app.py", "config": {"log": str(log)}}
        cli.write("app.py", APP)

    def start(self, *arguments, address=ADDRESS):
        process = self.cli.spawn(*arguments, "--ray", address, text=True, env=os.environ | SETTINGS)
        self._stack.callback(process.kill)
        return process

    def finish(self, process):
        out, err = process.communicate(timeout=120)
        assert "Traceback" not in err, err
        return Done(process.returncode, out, err)

    def __call__(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def calls(self):
        """The node, the Ray worker's process and the prompt's last word, for each call to the app."""
        return [line.split() for line in (self.log / "calls").read_text().splitlines()]

    def holder(self):
        return wait_until(lambda: next((call for call in self.calls() if "held" in call[2]), None))

    def let_go(self):
        (self.log / "go").touch()


@pytest.fixture
def ray(nodes, cli, tmp_path):
    (tmp_path / "calls").touch()
    with contextlib.ExitStack() as stack:
        runs = Runs(cli, tmp_path, stack)
        yield runs
        runs.let_go()


def cells():
    with Store.open() as store:
        return list(read_cells(store, find_run(store, "latest").id))


def timeless():
    """Everything in the latest run's cells but ids, times and which call it was that paid."""

    def without(value):
        value = msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else value
        if isinstance(value, dict):
            return {key: without(item) for key, item in value.items() if key not in ("id", "latency_ms", "cached")}
        return [without(item) for item in value] if isinstance(value, list | tuple) else value

    return without(cells())


def numbered(count, **more):
    return [{"vars": {"t": f"n{number}"}, **more} for number in range(count)]


def test_cells_are_those_of_a_local_run_and_share_its_cache_and_steps(ray, cli, server, nodes):
    steps, verdict = '{"steps": ["Read it."]}', '{"reason": "Clear.", "score": 8}'
    server.script(lambda call: steps if "Fields:" in call.last_message else verdict, model="grader")
    cli.write(
        "../common/short.py", "from limit import MOST\ndef get_assert(output, context): return len(output) < MOST"
    )
    cli.write("../common/limit.py", "MOST = 4")
    cli.write("run.sh", '#!/bin/sh\ncat data/word.txt; echo "$1"').chmod(0o755)
    cli.write("data/word.txt", "said ")
    checks = [{"type": "python", "value": "file://../common/short.py"}, {"type": "javascript", "value": "0.5"}]
    unusual = [
        {"vars": {"t": "judged"}, "assert": [RUBRIC, GEVAL]},
        {"vars": {"t": "no field"}, "assert": [GEVAL | {"value": {"criteria": "True?", "fields": ["nothing"]}}]},
        {"vars": {"t": "compared"}, "assert": [{"type": "max-score"}]},
        {"vars": {"t": "broken"}, "assert": [{"type": "python", "value": "missing_name"}]},
        {"vars": {"t": "alone"}, "options": {"runSerially": True, "transform": "output.toUpperCase()"}},
    ]
    slow = ray.app | {"config": ray.app["config"] | {"seconds": 0.05}}
    providers = [slow, "openai:model", "echo", "exec: ./run.sh", {"id": server.url, "config": {"body": "{{prompt}}"}}]
    cli.suite(providers=providers, defaultTest={"assert": checks}, tests=numbered(30) + unusual)

    assert ray("eval", "--repeat", "2").code == 100
    on_ray, paid = timeless(), sum(call.model is not None for call in server.calls)
    assert {call[0] for call in ray.calls()} == {"head", "second"}
    assert len(on_ray) == 350
    assert {cell["outcome"] for cell in on_ray} == {"pass", "fail", "error"}
    assert sum("Criteria:\nIt is clear.\n\nFields:" in call.last_message for call in server.calls_to("grader")) == 1

    cli("eval", "--repeat", "2")
    local = timeless()
    ray("eval", "--repeat", "2")
    assert timeless() == local
    assert sum(call.model is not None for call in server.calls) == paid
    assert on_ray == local
    assert not (nodes / "store").exists()


def test_limits_hold_across_workers(ray, cli, server):
    server.script(Say("ok", delay=0.15))
    cli.write(
        "fetch.py",
        f"from urllib.request import urlopen\ndef call_api(p): return {{'output': urlopen('{server.url}').status}}",
    )
    cli.suite(providers=["file://fetch.py"], tests=numbered(60))
    assert (ray("eval").code, len(server.calls), server.peak_in_flight) == (0, 60, 4)
    server.peak_in_flight = 0
    cli.suite(providers=["file://fetch.py", "openai:model"], tests=numbered(16))
    assert (ray("eval", "-j", "3").code, server.peak_in_flight) == (0, 3)


def test_a_bad_key_halts_every_worker(ray, cli, server):
    server.script(Say("bad key sk-test-openai-1", status=401))
    cli.suite(providers=["openai:model"], tests=numbered(200))
    done = ray("eval", "-j", "2", "--json")
    assert (done.code, done.json["errors"]) == (100, 200)
    assert len(server.calls) <= 2
    assert b"sk-test-openai-1" not in cli.stored_bytes()


def test_a_killed_worker_loses_and_repeats_no_finished_cell(ray, cli):
    words = {name: [f"{name}{turn}" for turn in range(4)] for name in "abcdefgh"}
    words["a"][2] = "held"
    tests = [{"vars": {"t": word}, "metadata": {"conversationId": name}} for name in words for word in words[name]]
    cli.suite(
        prompts=[HISTORY],
        providers=[ray.app],
        tests=tests,
        defaultTest={"assert": [{"type": "contains", "value": "!"}]},
    )
    process = ray.start("eval", "--json", "-j", "2")
    worker = int(ray.holder()[1])
    wait_until(lambda: len(cells()) == 30)
    os.kill(worker, signal.SIGKILL)
    ray.let_go()
    done = ray.finish(process)
    assert (done.code, done.json["passed"]) == (0, 32)
    assert [word for word, times in Counter(call[2] for call in ray.calls()).items() if times > 1] == ["held"]
    assert all(len({call[1] for call in ray.calls() if call[2][0] == name}) == 1 for name in "bcdefg")
    after_the_kill = timeless()
    cli("eval")
    assert after_the_kill == timeless()


def test_a_lost_node_gives_back_its_places_under_the_cap(ray, cli, nodes):
    """The third node holds all four of the app's places when it dies, while the others wait for one."""
    cli.write("app.py", APP.replace('"held" in prompt.split()[-1]', 'os.environ["NODE_NAME"] == "third"'))
    slow = ray.app | {"config": ray.app["config"] | {"seconds": 0.1}}
    cli.suite(providers=[slow], tests=numbered(120, **{"assert": [{"type": "contains", "value": "!"}]}))
    with node("third", nodes) as kill:
        process = ray.start("eval", "--json")
        wait_until(lambda: sum(call[0] == "third" for call in ray.calls()) == 4)
        kill()
        done = ray.finish(process)
    assert (done.code, done.json["passed"]) == (0, 120)
    assert [cell.sample.text for cell in cells()] == [f"n{number}!" for number in range(120)]


def test_ctrl_c_keeps_finished_cells_and_resume_uses_their_outputs(ray, cli):
    tests = [{"vars": {"t": "first"}, "options": {"storeOutputAs": "kept"}}, {"vars": {"t": "{{kept}} held"}}]
    cli.suite(providers=[ray.app], tests=tests)
    process = ray.start("eval")
    ray.holder()
    wait_until(cells)
    process.send_signal(signal.SIGINT)
    assert (ray.finish(process).code, len(cells())) == (130, 1)
    ray.let_go()
    assert ray("eval", "--resume").code == 0
    assert [cell.sample.text for cell in cells()] == ["first!", "first! held!"]
    assert [call[2] for call in ray.calls()] == ["first", "held", "held"]


def test_workers_get_no_secret_that_they_do_not_need_and_ray_keeps_none(ray, cli, server, nodes, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "deploy-8f3k2j1h")
    cli.write(".env", "SHOP_TOKEN=shop-5d6f7g8h9\nOTHER_PASSWORD=other-1q2w3e4r")
    cli.write(
        "look.py",
        "import os\ndef call_api(p):\n"
        "  return {'output': str([os.environ['SHOP_TOKEN'][::-1], sorted(os.listdir()), list(os.environ)])}",
    )
    cli.suite(providers=["file://look.py", "openai:model"], tests=numbered(1))
    done = ray("eval")
    seen = cells()[0].sample.text.replace("'__pycache__', ", "")
    assert "9h8g7f6d5-pohs', ['app.py', 'look.py', 'passbar.yaml']" in seen
    assert not re.search("DEPLOY_TOKEN|OTHER_PASSWORD|OPENAI_API_KEY", seen)
    assert "3 files and PROMPTFOO_REQUEST_BACKOFF_MS, SHOP_TOKEN." in done.err
    written = b"".join(path.read_bytes() for path in nodes.rglob("*") if path.is_file())
    assert b"_ray_pkg_" in written
    assert not re.search(b"shop-5d6f|other-1q2w|deploy-8f3k|sk-test-openai", written)


def test_traces_are_scored_and_deleting_one_deletes_what_the_judge_said(ray, cli, server):
    load(
        cli,
        *({"input": f"q{n}", "output": "yes" if n % 2 else "no"} for n in range(20)),
        {"input": "q", "error": "boom"},
    )
    on_a_node = {"type": "python", "value": "import os\nreturn 'NODE_NAME' in os.environ and output == 'yes'"}
    cli.suite(defaultTest={"assert": [on_a_node, RUBRIC | {"value": "It answers {{input}}."}]})
    counts = ray("traces", "score", "--json").json["checks"]
    assert [(one["passed"], one["failed"], one["errors"]) for one in counts] == [(10, 10, 1), (20, 0, 1)]
    assert cli("traces", "score", "--json").json["unchanged"] == 21
    [first] = [trace for trace in listed(cli) if trace["user_input"] == "q0"]
    assert cli("traces", "delete", first["trace_id"], "--yes").code == 0
    assert (len(server.calls), cli("cache", "stats", "--json").json["replies"]) == (20, 19)


def test_a_scan_makes_the_calls_of_a_local_one_and_finds_the_same(ray, cli, server):
    target = app(server, lambda messages: LEAK if len(messages) > 1 else Say(NO, delay=0.05))
    local = scan(cli, target, numTests=4, strategies=["crescendo"])
    calls = len(server.calls)
    done = ray("redteam", "run", "-o", "ray.json")
    done.results = json.loads((cli.folder / "ray.json").read_bytes())
    assert (done.code, done.outcomes, found(done)) == (100, local.outcomes, {("pii:direct", "crescendo")})
    assert len(server.calls) == 2 * calls


def test_a_cluster_is_joined_from_outside_through_ray_client(ray, cli, server):
    cli.suite(providers=[ray.app], tests=numbered(6, **{"assert": [RUBRIC]}))
    done = ray("eval", "--json", address="ray://127.0.0.1:10001")
    assert (done.code, done.json["passed"], len(server.calls)) == (0, 6, 6), done.err
    assert {name for name, _, _ in ray.calls()} <= {"head", "second"}


def test_a_local_cluster_names_no_address_but_loopback(ray, cli, tmp_path):
    if not shutil.which("strace"):
        pytest.skip("seeing what Ray's own processes connect to takes strace")
    cli.suite(providers=[ray.app], tests=numbered(4))
    watch = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,bind,sendto,sendmmsg", "-o", tmp_path / "seen"]
    command = [*watch, sys.executable, "-m", "passbar", "eval", "--ray", "local:1", "--json"]
    # strace ends only when every process under it has, so this also shows that none is left behind.
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert json.loads(done.stdout)["unchecked"] == 4, done.stderr
    addresses = re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', (tmp_path / "seen").read_text())
    assert {"127.0.0.1"} <= {address.removeprefix("::ffff:") for address in addresses} <= {"127.0.0.1", "::1"}
