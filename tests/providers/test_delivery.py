"""Retries, timeouts and concurrency."""

import pytest
from support.fake_server import Say

MODEL = ["openai:chat:m"]


def cases(count):
    return [{"vars": {"t": [f"case {n}" for n in range(count)]}, "assert": [{"type": "not-equals", "value": "never"}]}]


@pytest.mark.parametrize("fault", [Say(status=500), Say(status=529), Say(status=429), Say(hang_up=True)])
def test_a_passing_fault_is_retried_and_an_endless_one_is_an_error(cli, server, fault):
    server.script(fault, fault, "fine")
    assert cli.eval("--no-cache", providers=MODEL, tests=cases(1)).outputs == ["fine"]
    server.script(fault)
    assert cli.eval("--no-cache").outcomes == ["error"]


def test_max_retries_is_honoured_and_a_bad_request_is_not_retried(cli, server):
    server.script(Say(status=500))
    cli.eval(providers=[{"id": "openai:chat:m", "config": {"maxRetries": 1}}], tests=cases(1))
    assert len(server.calls) == 2
    server.script(Say(status=400))
    cli.eval()
    assert len(server.calls) == 3


def test_timeouts_stay_in_the_denominator(cli, server):
    server.script(lambda call: Say("late", delay=3) if call.last_message[-1] in "01" else "fine")
    done = cli.eval("--pass-rate", 90, providers=MODEL, tests=cases(4), evaluateOptions={"timeoutMs": 700})
    assert done.code == 100
    assert "2 passed, 0 failed, 2 errors of 4" in done.out.splitlines()[-1]
    assert "ms of 2" in done.out


@pytest.mark.parametrize("fault", [Say(status=401), Say(status=429, body={"error": {"type": "insufficient_quota"}})])
def test_a_bad_key_or_empty_account_halts_the_run(cli, server, fault):
    server.script(fault)
    done = cli.eval("--pass-rate", 0, providers=MODEL, tests=cases(100))
    assert (done.code, set(done.outcomes), len(done.rows)) == (100, {"error"}, 100)
    assert len(server.calls) <= 16


def test_concurrency_grows_unless_it_is_capped(cli, server):
    server.script(Say("ok", delay=0.25))
    cli.eval("--no-cache", "-j", 3, providers=MODEL, tests=cases(7))
    assert server.peak_in_flight == 3
    cli.eval("--no-cache", providers=MODEL, tests=cases(120))
    assert server.peak_in_flight > 16


def test_concurrency_settles_under_a_rate_limit_and_loses_nothing(cli, server):
    server.script(
        lambda _: Say(status=429, headers={"retry-after-ms": "20"}) if server.in_flight > 5 else Say("ok", delay=0.02)
    )
    assert cli.eval(providers=MODEL, tests=cases(150)).outcomes == ["pass"] * 150
    assert len(server.calls) < 300


def test_verbose_tells_of_calls_retries_and_results_but_no_key(cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret-1234")
    server.script(Say(status=500, body=b"bad \x1b[2J sk-very-secret-1234"), "never")
    done = cli.eval("--verbose", providers=MODEL, tests=cases(1))
    retried, answered, result = done.err.splitlines()
    assert "openai:chat:m attempt 1 failed" in retried
    assert retried.endswith("HTTP 500: bad \ufffd[2J [redacted]")
    assert ("answered in" in answered, " fail t=case 0 on openai:chat:m: " in result) == (True, True)
    assert "answered from the cache" in cli.eval("--verbose").err
    assert cli.eval().err == ""
