import json
import shutil
from xml.etree import ElementTree

import pytest
from support.changing import case, run_app
from support.command import EXAMPLE

from passbar.store.database import Store
from passbar.store.runs import find_run, update_run

FILE = "main.baseline.json"


def test_the_loop_on_the_example(cli):
    shutil.copytree(EXAMPLE, cli.folder, dirs_exist_ok=True)
    assert cli("eval", "-o", FILE).code == 0
    prompt = (cli.folder / "prompt.txt").read_text()
    cli.write("prompt.txt", prompt.replace("get no refund", "get a voucher"))
    broken = cli("eval", "--baseline", FILE, "-o", "summary.md")
    assert broken.code == 100
    assert '1 result regressed: "[mandatory] late cancellation gets no refund"' in broken.out.splitlines()[-1]
    assert "### Regressed (1)" in (cli.folder / "summary.md").read_text()
    cli.write("prompt.txt", prompt)
    assert cli("eval", "--baseline", FILE).code == 0


@pytest.mark.parametrize("baseline", ["latest", FILE, "full.json"])
def test_known_failures_pass_and_a_smoke_run_removes_nothing(cli, baseline):
    run_app(cli, ["a", "known", "c"], "-o", FILE, "-o", "full.json", known="no")
    done = cli("eval", "--baseline", baseline, "--filter-pattern", "known", "--no-write", "--json")
    assert (done.code, done.json["baseline"]["removed"], done.json["baseline"]["not_run"]) == (0, [], 2)
    assert cli("eval", "--baseline", baseline, "--pass-rate", 90).code == 100


@pytest.mark.parametrize(
    ("tests", "answers", "reason"),
    [
        (["a"], {"a": "no"}, 'regressed: "a"'),
        (["a"], {"a": "error"}, "ended in an error"),
        (["down"], {"down": "error"}, "ended in an error"),
        (["down"], {"down": "no"}, "where the baseline has only an error"),
        (["new"], {"new": "no"}, 'in new cases: "new"'),
        ([case("a") | {"assert": [{"type": "equals", "value": "x"}]}], {}, 'in edited cases: "a"'),
        ([case("known", vars={"t": "other"})], {"other": "no"}, 'in edited cases: "known"'),
        ([case("known", metadata={"mandatory": True})], {"known": "no"}, "mandatory result did not pass"),
    ],
)
def test_what_a_baseline_does_not_excuse(cli, tests, answers, reason):
    run_app(cli, ["a", "known", "down"], "-o", FILE, known="no", down="error")
    done = run_app(cli, tests, "--baseline", FILE, **answers)
    assert (done.code, reason in done.out.splitlines()[-1]) == (100, True)
    assert (cli("list", "--json").json[0]["gate"]["passed"], done.results["gate"]["passed"]) == (False, False)


@pytest.mark.parametrize("baseline", ["latest", "previous", "abc123", "", "missing.json", FILE, "passbar.yaml"])
def test_a_bad_baseline_costs_no_call(cli, server, baseline):
    cli.write(FILE, '{\n  "passbarBaseline": 1,\n<<<<<<< HEAD\n')
    done = cli.eval("--baseline", baseline, providers=["openai:chat:m"], tests=[case("a")])
    assert (done.code, server.calls, cli("list", "--json").json) == (1, [], [])
    assert ("merge conflict" in done.err) == (baseline == FILE)


def test_a_baseline_file_changes_by_one_line_for_one_case(cli):
    def lines(tests, **answers):
        run_app(cli, tests, "-o", FILE, **answers)
        return (cli.folder / FILE).read_text().splitlines()

    first = lines(["a", "b", "c"])
    assert lines(["c", "a", "b"], a="ok, reworded") == first
    [changed] = set(lines(["a", "b", "c"], b="no")) - set(first)
    assert '{"case":"b","results":["fail"]' in changed


def test_junit_agrees_with_the_gate(cli):
    run_app(cli, ["a", "known"], known="no")
    run_app(cli, ["a", "known"], "--baseline", "latest", "-o", "junit.xml", known="no", a="no")
    root = ElementTree.parse(cli.folder / "junit.xml").getroot()
    assert [one[0].tag for one in root.iter("testcase")] == ["failure", "skipped"]
    assert (root.get("failures"), root.get("skipped")) == ("1", "1")


def test_a_baseline_file_survives_formatters_and_windows(cli):
    run_app(cli, ["a", "known"], "-o", FILE, known="no")
    formatted = json.dumps(json.loads((cli.folder / FILE).read_bytes()), indent=4, sort_keys=True)
    cli.write(FILE, formatted.replace("\n", "\r\n").encode("utf-8-sig"))
    assert cli("eval", "--baseline", FILE).code == 0


def test_a_resumed_run_is_not_its_own_baseline(cli):
    run_app(cli, ["a", "b"])
    run_app(cli, ["a", "b"], a="no", b="error")
    done = run_app(cli, ["a", "b"], "--resume", "--baseline", "latest", a="no")
    assert (done.code, 'regressed: "a"' in done.out.splitlines()[-1]) == (100, True)


def test_an_unfinished_run_is_no_baseline(cli):
    run_app(cli, ["a"])
    run_app(cli, ["a"], a="no")
    with Store.open() as store:
        stopped = find_run(store, "latest")
        stopped.finished_at = stopped.gate = stopped.summary = None
        update_run(store, stopped)
    assert "did not finish" in cli("eval", "--baseline", stopped.id).err
    assert cli("eval", "--baseline", "latest").code == 100
