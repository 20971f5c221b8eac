import asyncio
import subprocess
import sys

import pytest
from support.fake_server import Say

from passbar import a_evaluate, evaluate, run_suite
from passbar.errors import MissingTestCaseParamsError
from passbar.evaluate import AsyncConfig, CacheConfig, ErrorConfig
from passbar.metrics import ExactMatchMetric, GEval
from passbar.models import DeepEvalBaseLLM
from passbar.test_case import LLMTestCase

GOOD = '{"reason": "Right.", "score": 9}'
METRIC = GEval("Policy", evaluation_steps=["Check it."], model="openai:chat:judge")


def cases(*outputs):
    return [LLMTestCase(input=f"question {n}", actual_output=output) for n, output in enumerate(outputs)]


def by_output(call):
    return (
        "Sorry, no." if "odd" in call.last_message else GOOD.replace("9", "1") if "bad" in call.last_message else GOOD
    )


def test_one_unreadable_reply_costs_one_case_and_the_run_is_stored(cli, server, capsys):
    server.script(by_output)
    result = evaluate(cases("good", "odd", "bad", ""), [METRIC], identifier="nightly")
    assert [one.outcome for one in result.test_results] == ["pass", "error", "fail", "error"]
    data = result.test_results[1].metrics_data[0]
    assert (data.score, data.success, data.details) == (None, False, {"reply": "Sorry, no."})
    assert not result.passed and "1 passed, 1 failed, 2 errors of 4" in capsys.readouterr().out
    shown = cli("show", result.run_id, "--json").json
    assert (shown["description"], shown["passed"], shown["errors"]) == ("nightly", 1, 2)


def test_replies_are_paid_for_once_unless_the_cache_is_off(server):
    server.script(GOOD)
    evaluate(cases("a", "b"), [METRIC])
    assert METRIC.measure(cases("a")[0]) == 0.9 and len(server.calls) == 2
    evaluate(cases("a", "b"), [METRIC], cache_config=CacheConfig(use_cache=False))
    assert len(server.calls) == 4


def test_the_baseline_gate_pairs_cases_by_input_not_position(server):
    server.script(by_output)
    first = evaluate(cases("good", "bad"), [METRIC])
    assert evaluate(cases("fine", "bad again")[::-1], [METRIC], baseline=first.run_id).passed
    assert "1 result regressed" in evaluate(cases("bad", "good"), [METRIC], baseline=first.run_id).run.gate.reason


def test_max_concurrent_is_a_hard_cap(server):
    server.script(Say(GOOD, delay=0.02))
    assert evaluate(cases(*"abcdefgh"), [METRIC], async_config=AsyncConfig(max_concurrent=2)).passed
    assert server.peak_in_flight <= 2


def test_missing_fields_stop_the_batch_before_any_call_unless_told_otherwise(server):
    server.script(GOOD)
    both = [METRIC, ExactMatchMetric()]
    with pytest.raises(MissingTestCaseParamsError, match="expected_output"):
        evaluate(cases("a"), both)
    assert not server.calls
    assert evaluate(cases("a"), both, error_config=ErrorConfig(ignore_errors=True)).test_results[0].outcome == "error"
    assert evaluate(cases("a"), both, error_config=ErrorConfig(skip_on_missing_params=True)).passed


def test_it_works_inside_a_running_loop_and_simultaneous_runs_stay_apart():
    loops = []

    class Judge(DeepEvalBaseLLM):
        async def a_generate(self, prompt, schema):
            await asyncio.sleep(0.01)
            loops.append(asyncio.get_running_loop())
            return schema(reason="", score=1 if "bad" in prompt else 9)

    metric = GEval("Policy", evaluation_steps=["Check it."], model=Judge())

    async def notebook():
        both = await asyncio.gather(a_evaluate(cases("good", "fine"), [metric]), a_evaluate(cases("bad"), [metric]))
        assert set(loops) == {asyncio.get_running_loop()}
        return [*both, evaluate(cases("good"), [metric])]

    assert [[one.success for one in run.test_results] for run in asyncio.run(notebook())] == [
        [True] * 2,
        [False],
        [True],
    ]


def test_keys_stay_out_of_the_store(cli, server):
    server.script(Say("bad key sk-test-openai-1", status=401))
    result = evaluate(cases("my key is sk-test-openai-1"), [METRIC], hyperparameters={"api_key": "canary-5521"})
    assert "halted" in result.run.gate.reason
    assert b"sk-test-openai-1" not in cli.stored_bytes() and b"canary-5521" not in cli.stored_bytes()


def test_run_suite_gives_typed_results(cli):
    path = cli.suite(tests=[{"vars": {"t": text}, "assert": [{"type": "contains", "value": "a"}]} for text in "ab"])
    result = run_suite(path)
    assert [(cell.sample.text, cell.outcome) for cell in result.cells()] == [("a", "pass"), ("b", "fail")]
    assert not result.passed and result.pass_rates["echo"].value == 0.5
    assert run_suite(path, pass_rate=50).passed


def test_importing_is_lazy_and_writes_nothing(cli):
    program = """
import sys, threading, passbar
assert not [name for name in sys.modules if name.startswith(("passbar.", "msgspec"))]
import passbar.evaluate.configs, passbar.metrics, passbar.models.base_model, passbar.dataset
from passbar import evaluate
assert callable(evaluate) and passbar.evaluate.AsyncConfig
assert "pydantic" not in sys.modules and "aiohttp" not in sys.modules and threading.active_count() == 1
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert not cli.home.exists() and not list(cli.folder.iterdir())


def test_written_steps_are_part_of_the_fingerprint(server, monkeypatch, tmp_path):
    monkeypatch.delenv("PASSBAR_DATABASE_URL", raising=False)
    metric, found = GEval("Policy", criteria="Is right.", model="openai:chat:judge"), []
    for home, step in [("one", "Look."), ("two", "Look twice."), ("one", "Not asked for.")]:
        monkeypatch.setenv("PASSBAR_HOME", str(tmp_path / home))
        server.script(f'{{"steps": ["{step}"], "score": 9}}')
        found.append(evaluate(cases(step), [metric]).test_results[0].metrics_data[0].fingerprint)
    assert found[0] == found[2] != found[1]
