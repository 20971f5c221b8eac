import signal

import pytest
from support.command import wait_until
from support.fake_server import Say

CASES = 60


def saved(cli):
    runs = cli("list", "--json").json
    return runs[0]["passed"] if runs else 0


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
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


def test_several_first_runs_share_one_new_store(cli):
    cli.suite(tests=[{"vars": {"t": [str(n) for n in range(200)]}, "assert": [{"type": "is-json"}]}])
    processes = [cli.spawn("eval") for _ in range(3)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [(b"", 0)] * 3
    assert [run["passed"] for run in cli("list", "--json").json] == [200] * 3
