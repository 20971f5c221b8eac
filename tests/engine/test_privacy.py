import os
import subprocess
import sys

import pytest
from support.fake_server import Say

CANARY = "canary-5521"


def everything_written(cli, done):
    shown = done.out + done.err + cli("show", "--json").out + cli("eval", "--dry-run").out
    return cli.stored_bytes() + (cli.folder / "out.json").read_bytes() + shown.encode()


@pytest.mark.parametrize("status", [401, 200])
@pytest.mark.parametrize("header", ["Bearer {{ env.TOKEN }}", "Bearer {{ env.PLAIN_NAME }}", f"Bearer {CANARY}"])
def test_a_key_that_the_server_echoes_is_stored_nowhere(cli, server, monkeypatch, header, status):
    for name in ("TOKEN", "PLAIN_NAME"):
        if name in header:
            monkeypatch.setenv(name, CANARY)
    server.script(lambda call: Say(f"you sent {call.headers['authorization']}", status))
    app = {"id": "http", "config": {"url": server.url, "headers": {"Authorization": header}, "cache": True}}
    done = cli.eval(
        providers=[app], tests=[{"vars": {"t": "x"}, "assert": [{"type": "not-regex", "value": r"canary-\d+"}]}]
    )
    assert server.calls[0].headers["authorization"] == f"Bearer {CANARY}"
    assert done.outcomes == ["fail" if status == 200 else "error"]
    assert CANARY.encode() not in everything_written(cli, done)


def test_keys_in_a_judges_config_and_in_a_url_are_stored_nowhere(cli, server):
    judge = {"id": "openai:chat:judge", "config": {"apiKey": CANARY}}
    tests = [{"vars": {"t": "x"}, "assert": [{"type": "llm-rubric", "value": "Fine.", "provider": judge}]}]
    done = cli.eval(providers=[f"{server.url}/?api_key={CANARY}-2"], tests=tests)
    assert done.outcomes == ["pass"]
    assert CANARY.encode() not in everything_written(cli, done)


def test_importing_has_no_side_effects(cli):
    code = """
import sys
seen = []
def watch(event, arguments):
    writes = event == "open" and isinstance(arguments[1], str) and set(arguments[1]) & set("wax+")
    if writes or event in ("socket.connect", "os.mkdir", "sqlite3.connect"):
        seen.append((event, arguments))
sys.addaudithook(watch)
import passbar, passbar.cli.eval
assert not seen and sys.excepthook is sys.__excepthook__, seen
"""
    subprocess.run([sys.executable, "-B", "-c", code], check=True)
    assert (os.listdir(cli.folder), cli.home.exists()) == ([], False)  # noqa: PTH208


def test_the_tests_own_guard_refuses_outside_addresses():
    # The event is raised by hand, so nothing is sent even if the guard is broken.
    with pytest.raises(PermissionError):
        sys.audit("socket.getaddrinfo", "example.invalid", 443, 0, 0, 0)


def test_a_key_too_plain_to_redact_from_text_is_still_not_stored_with_its_settings(cli, server):
    judge = {"id": "openai:chat:judge", "config": {"apiKey": "plainkey"}}
    app = {"id": server.url, "config": {"auth": {"type": "api_key", "keyName": "x-k", "value": "plainkey"}}}
    done = cli.eval(
        providers=[app],
        tests=[{"vars": {"t": "x"}, "assert": [{"type": "llm-rubric", "value": "Fine.", "provider": judge}]}],
    )
    assert done.outcomes == ["pass"]
    assert b"plainkey" not in everything_written(cli, done)
