"""A command that the output suggests works as it is printed, whatever the suite is called."""

import re
import shlex

from support.scanning import NO, app, scan

from passbar.store.database import Store
from passbar.store.runs import find_run, update_run

OTHER = "other suite.yaml"


def follow(cli, said, start, *more):
    return cli(*shlex.split(re.search(rf"`passbar ({start}[^`]*)`", said)[1]), *more)


def beside_the_default(cli, **suite):
    cli.suite(**suite)
    (cli.folder / "passbar.yaml").rename(cli.folder / OTHER)
    assert cli.check("a", {"type": "equals", "value": "a"})
    return cli("eval", "-c", OTHER)


def stop_the_latest():
    with Store.open() as store:
        run = find_run(store, "latest")
        run.finished_at = run.summary = run.gate = None
        update_run(store, run)
    return run


def test_the_judges_line_names_the_judge_and_its_suite(cli, server):
    server.script(lambda _: '{"pass": true, "score": 1, "reason": "It is."}')
    judged = {"type": "llm-rubric", "value": "Is polite", "metric": "good tone", "provider": "openai:chat:judge"}
    done = beside_the_default(cli, providers=["echo"], prompts=["Hello"], tests=[{"assert": [judged]}])
    labels = cli.write("labels.csv", "output,human\nHello,pass\nGo away,fail\n")
    assert follow(cli, done.out, "judge validate", "--labels", labels, "--json").json["n"] == 2


def test_the_audits_fix_is_offered_for_the_audited_suite(cli):
    test = {"description": "fee", "vars": {"q": "Fee?"}, "assert": [{"type": "regex", "value": "/late fee/i"}]}
    beside_the_default(cli, providers=["echo"], prompts=["There is a late fee. {{q}}"], tests=[test])
    assert follow(cli, cli("audit", "-c", OTHER).out, "audit --fix").code == 0
    assert cli("eval", "-c", OTHER).code == 0


def test_resume_is_offered_for_the_run_that_stopped(cli):
    beside_the_default(cli, providers=["echo"], prompts=["Hello"], tests=[{"vars": {"q": "x"}}])
    stop_the_latest()
    follow(cli, cli("show").out, "eval --resume")
    assert [run["complete"] for run in cli("list", "--json").json] == [True, True]


def test_a_stopped_scan_is_resumed_as_a_scan(cli, server):
    scan(cli, app(server, lambda _: NO))
    refused = cli("eval", "--resume", stop_the_latest().id)
    assert refused.code == 1
    follow(cli, refused.err, "redteam run --resume")
    assert [run["complete"] for run in cli("list", "--json").json] == [True]
