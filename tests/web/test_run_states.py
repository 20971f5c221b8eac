import time

from support.changing import run_app
from support.fake_server import Say

from passbar import evaluate
from passbar.metrics import BaseMetric
from passbar.store.database import Store
from passbar.store.runs import find_run, update_run
from passbar.test_case import LLMTestCase


def test_a_run_says_that_it_is_going(site):
    class Watching(BaseMetric):
        def measure(self, test_case):
            self.success, self.reason = True, site.get("/api/runs/latest").json["state"]

    result = evaluate([LLMTestCase(input="q", actual_output="a")], [Watching()])
    assert result.test_results[0].metrics_data[0].reason == "running"
    assert site.get("/api/runs/latest").json["state"] == "finished"


def test_a_large_run_that_fell_silent_is_stopped_and_listed_with_its_counts(cli, site):
    run_app(cli, ["a", "b", "c"], b="no", c="error")
    with Store.open() as store:
        run = find_run(store, "latest")
        run.finished_at = run.summary = run.gate = None
        run.planned_cells, run.alive_until = 100_000, time.time() - 1
        update_run(store, run)
    [listed] = site.get("/api/runs").json
    assert [listed[key] for key in ("state", "passed", "failed", "errors")] == ["stopped", 1, 1, 1]
    assert ">Stopped<" in site.get("/runs").text


def test_the_comparison_as_json_is_the_commands(cli, site):
    run_app(cli, ["a", "b"])
    run_app(cli, ["a", "b"], b="no")
    served = site.get("/api/compare/previous/latest").json
    assert served == cli("compare", "--json").json and served["regressed"][0]["description"] == "b"
    assert site.get("/api/compare/previous/nothing").status == 404


def test_a_judge_served_by_another_model_is_reported(cli, server):
    tests = [{"vars": {"t": "a"}, "assert": [{"type": "llm-rubric", "value": "Fine.", "provider": "openai:judge"}]}]
    cli.eval("-o", "main.baseline.json", tests=tests)
    choice = {"message": {"content": '{"reason": "Fine.", "pass": true}'}, "finish_reason": "stop"}
    server.script(Say(body={"model": "judge-2028", "choices": [choice]}))
    cli.eval("--no-cache", tests=tests)
    for earlier in ("previous", "main.baseline.json"):
        [note] = cli("compare", earlier, "latest", "--json").json["setup"]
        assert note == "Model served for the judge openai:judge: judge-2027 → judge-2028."
