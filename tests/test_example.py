import subprocess
import sys

import pytest
from support.command import EXAMPLE, SHARED
from support.fake_server import PASSING_VERDICT

needs_seeds = pytest.mark.skipif(not (SHARED / "seeds").is_dir(), reason="other people's suites are not here")


def test_the_example_passes(cli):
    assert cli.eval("-c", EXAMPLE).outcomes == ["pass"] * 10


def test_the_example_passes_over_http(cli, monkeypatch):
    command = [sys.executable, EXAMPLE / "app.py", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as app:
        try:
            monkeypatch.setenv("DESK_URL", app.stdout.readline().strip())
            assert cli.eval("-c", EXAMPLE / "http.yaml").outcomes == ["pass"] * 10
        finally:
            app.kill()


def test_the_hosted_example_runs(cli, server):
    server.script(PASSING_VERDICT, model="claude-sonnet-4-6")
    done = cli.eval("-c", EXAMPLE / "hosted.yaml")
    assert (len(done.rows), "error" in done.outcomes, done.err) == (24, False, "")


@needs_seeds
def test_meridian_runs_unchanged_and_then_from_the_cache(cli, server):
    reply = "$49.00 in 5-7 business days. Settings > Export. meridian.app/reset. Meridian Support"
    server.script(lambda call: PASSING_VERDICT if "output_config" in call.json else reply)
    done = cli.eval("-c", SHARED / "seeds/meridian")
    assert (done.code, done.outcomes.count("pass"), done.outcomes.count("fail")) == (100, 24, 4)
    server.calls.clear()
    assert (cli.eval("-c", SHARED / "seeds/meridian").outcomes, server.calls) == (done.outcomes, [])
