import os
import subprocess
import sys

import pytest
from support.command import EXAMPLE, SHARED
from support.fake_server import Say

from passbar.store.database import Store
from passbar.store.runs import find_run

SEED = SHARED / "seeds/geval/test_refund.py"
HEAD = """
import os, pytest
from passbar import assert_test
from passbar.dataset import Golden
from passbar.metrics import Assertion, GEval
from passbar.test_case import LLMTestCase

def check(question, output="good"):
    assert_test(LLMTestCase(input=question, actual_output=output), [Assertion("equals", "good")])
"""
CUSTOM_JUDGE = """
from passbar.models import DeepEvalBaseLLM

class Mine(DeepEvalBaseLLM):
    def load_model(self): return self
    def get_model_name(self): return "mine"
    def generate(self, prompt, schema=None): return schema(score={score}, reason="The window decides it.")
    async def a_generate(self, prompt, schema=None): return self.generate(prompt, schema)

my_judge = Mine()
"""


def run(*command, **env):
    # Other installed plugins would only slow each start down.
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "-p passbar -p xdist.plugin", **env}
    done = subprocess.run([sys.executable, "-m", *map(str, command)], env=env, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def passbar_test(*arguments, **env):
    return run("passbar", "test", "run", *arguments, **env)


def counts(cli):
    shown = cli("show", "latest", "--json").json
    return shown["passed"], shown["failed"], shown["errors"]


@pytest.mark.skipif(not SEED.exists(), reason="needs the reference test")
@pytest.mark.parametrize(("command", "failed"), [(["pytest"], 1), (["passbar", "test", "run"], 100)])
def test_deepevals_reference_test_passes_and_fails_as_the_judge_says(cli, server, command, failed):
    for score in (0, 1):
        server.script(f'{{"reason": "The window decides it.", "score": {score}}}', model=f"judge{score}")
        judges = {"class": CUSTOM_JUDGE.format(score=score), "id": f"my_judge = 'openai:chat:judge{score}'"}
        for kind, judge in judges.items():
            source = SEED.read_text().replace("deepeval", "passbar")
            cli.write(f"test_{kind}_{score}.py", f"{judge}\nmy_app = lambda question: 'Yes, always.'\n{source}")
    assert run(*command, "test_class_1.py", "test_id_1.py")[0] == 0
    code, out = run(*command, "test_class_0.py", "test_id_0.py")
    assert (code, counts(cli)) == (failed, (0, 2, 0))
    assert all(text in out for text in ("Can I get a refund after 45 days?", "Yes, always.", "The window decides it."))


def test_under_xdist_there_is_one_run_and_steps_are_written_once(cli, server):
    server.script(Say('{"steps": ["Look for the window."]}', delay=0.5), '{"reason": "Fine.", "score": 9}')
    cli.write("test_a.py", HEAD + """
metric = GEval("Window", criteria="States the window.", model="openai:chat:judge")

@pytest.mark.parametrize("n", range(4))
def test_window(n):
    assert_test(LLMTestCase(input=str(n), actual_output="30 days"), [metric])
""")  # fmt: skip
    assert passbar_test("-n", 2, "-r", 2, "-id", "nightly")[0] == 0
    [listed] = cli("list", "--json").json
    assert (listed["description"], counts(cli), len(server.calls)) == ("nightly", (8, 0, 0), 9)
    assert 'evaluation_steps=[\n    "Look for the window.",\n],' in cli("test", "steps", "window").out


def test_an_outage_and_a_crash_are_errors_that_no_pass_rate_hides(cli, server):
    server.script(Say("down", status=500))
    cli.write("test_a.py", HEAD + """
def test_fine(): check("a")
def test_crash(): check("b", 1 / 0)
def test_outage():
    assert_test(LLMTestCase(input="c", actual_output="x"), [GEval("G", evaluation_steps=["s"], model="openai:chat:j")])
""")  # fmt: skip
    code, out = passbar_test("--pass-rate", 10)
    assert (code, counts(cli)) == (100, (1, 0, 2))
    assert "ERROR test_a.py::test_outage" in out and "other than a metric" in out


def test_the_baseline_allows_known_failures_but_no_regression_or_mandatory_failure(cli):
    cli.write("test_a.py", HEAD + """
BAD = os.environ["BAD"]

@pytest.mark.parametrize("golden", [Golden(input=name) for name in os.environ.get("ORDER", "abc")])
def test_each(golden): check(golden.input, "bad" if golden.input in BAD else "good")

@pytest.mark.mandatory
def test_safety(): check("m", "bad" if "m" in BAD else "good")
""")  # fmt: skip
    assert passbar_test("-o", "base.json", BAD="a")[0] == 100
    assert run("pytest", "--passbar-baseline=base.json", BAD="a", ORDER="cba")[0] == 0
    code, out = passbar_test("--baseline", "latest", BAD="b")
    assert code == 100 and '1 result regressed: "test_each[b]"' in out
    compared = cli("compare", "previous", "latest", "--json").json
    assert [[one["description"] for one in compared[kind]] for kind in ("regressed", "fixed")] == [
        ["test_each[b]"], ["test_each[a]"],
    ]  # fmt: skip
    code, out = passbar_test("--pass-rate", 50, BAD="m")
    assert code == 100 and "1 mandatory result did not pass" in out


def test_in_another_project_the_plugin_loads_and_writes_nothing(cli):
    cli.write("test_a.py", "def test_one(): assert 0")
    cli.write("conftest.py", """
import sys
def pytest_unconfigure(): print(sorted(name for name in sys.modules if name.startswith(("passbar", "msgspec"))))
""")  # fmt: skip
    code, out = run("pytest")
    assert code == 1 and "['passbar', 'passbar.pytest_plugin']" in out and not cli.home.exists()
    assert passbar_test("missing.py")[0] == 1


def test_the_example_passes(cli):
    code, out = passbar_test(EXAMPLE / "test_support.py", "-c", "--", "-p", "no:cacheprovider")
    assert code == 0, out
    assert counts(cli) == (4, 0, 0)


def test_a_session_reads_as_running_through_a_slow_test_and_as_stopped_once_interrupted(cli):
    cli.write("test_a.py", HEAD + """
import time
from passbar.api import pytest_session
from passbar.store.database import Store
from passbar.store.runs import find_run

pytest_session.HEARTBEAT_SECONDS, pytest_session.ALIVE_SECONDS = 0.05, 1

def test_first():
    check("a")

def test_slow():
    time.sleep(1.2)
    with Store.open() as store:
        pytest.exit(f"it was {find_run(store, 'latest').state}")
""")  # fmt: skip
    assert "it was running" in run("pytest")[1]
    with Store.open() as store:
        assert find_run(store, "latest").state == "stopped"


def test_the_garbage_collector_of_a_program_that_calls_pytest_is_left_alone(cli):
    cli.write("test_a.py", HEAD + "def test_a(): check('a')")
    cli.write(
        "host.py", "import gc, pytest; n = gc.get_freeze_count(); pytest.main([]); print(gc.get_freeze_count() - n)"
    )
    assert run("host")[1].splitlines()[-1] == "0"
