import json
import signal

from support.command import wait_until
from support.fake_server import Say
from support.spans import export, listed, load, span

JUDGED = {"type": "llm-rubric", "value": "It answers: {{ topic }}", "provider": "openai:judge", "metric": "relevance"}
POLITE = {"type": "contains", "value": "please"}


def test_shared_checks_score_traces_once(cli, server):
    load(
        cli,
        {"input": "a {{ 6*7 }}", "output": "yes please"},
        {"input": "b", "output": "no"},
        {"input": "c", "error": "boom"},
    )
    tests = [{"vars": {"topic": word}, "assert": [{"type": "equals", "value": word}]} for word in "xy"]
    cli.suite(prompts=["{{topic}}"], defaultTest={"assert": [POLITE, JUDGED]}, tests=tests)
    first = cli("traces", "score", "--json").json
    counts = [(check["name"], check["passed"], check["failed"], check["errors"]) for check in first["checks"]]
    assert counts == [("contains", 1, 1, 1), ("relevance", 2, 0, 1)]
    assert sum("It answers: a {{ 6*7 }}" in call.last_message for call in server.calls) == 1
    assert [trace["user_input"] for trace in listed(cli, "--score", "contains", "--outcome", "fail")] == ["b"]

    assert cli("traces", "score", "--json").json == first | {"scored": 0, "unchanged": 3, "spent": 0}
    assert (cli("traces", "score", "--again", "--json").json["scored"], len(server.calls)) == (3, 2)

    cli.write("passbar.yaml", {"defaultTest": {"assert": [POLITE | {"value": "no"}]}})
    cli("traces", "score", "--no-error")
    assert [trace["final_output"] for trace in listed(cli, "--outcome", "fail")] == ["yes please"]


def test_a_verdict_outlives_late_spans_and_no_name_passes_for_another(cli, site):
    site.post("/v1/traces", export(span(1, 1, {"input.value": "a", "output.value": "no"})))
    odd = 'x\n"tone"\tfail 100%'
    cli.suite(defaultTest={"assert": [POLITE | {"metric": odd}, POLITE | {"metric": "tone", "value": "no"}]})
    cli("traces", "score")
    site.post("/v1/traces", export(span(1, 2, parent=1)))
    asked = [(odd, "fail"), ("tone", "pass"), ("tone", "fail"), ("Tone", "pass"), ("one", "pass")]
    assert [len(listed(cli, "--score", name, "--outcome", outcome)) for name, outcome in asked] == [1, 1, 0, 0, 0]
    assert "1 <small>of 2</small>" in site.get("/traces/charts").text


def test_an_unknown_latency_neither_passes_a_limit_nor_lowers_the_mean(cli, site):
    load(cli, {"input": "a", "output": "b"}, {"input": "c", "output": "d", "latency_ms": 800})
    quick = {"type": "latency", "threshold": 900}
    cli.suite(defaultTest={"assert": [quick, {"type": "assert-set", "assert": [quick]}]})
    checks = cli("traces", "score", "--json").json["checks"]
    assert [(check["passed"], check["errors"]) for check in checks] == [(1, 1), (1, 1)]
    assert "<dd>800 ms</dd>" in site.get("/traces/charts").text


def test_the_charts_count_each_latest_score_within_the_filter(cli, site):
    load(cli, {"input": "a", "output": "please"}, {"input": "b", "output": "no"}, {"input": "b", "error": "boom"})
    cli.suite(defaultTest={"assert": [POLITE]})
    cli("traces", "score")
    cli("traces", "score", "--again")
    assert "1 <small>of 3</small>" in site.get("/traces/charts").text
    assert "0 <small>of 2</small>" in site.get("/traces/charts?search=b").text


def test_a_failing_judge_is_an_error_and_its_key_is_not_stored(cli, server):
    server.script(Say(status=401, body={"error": {"message": "bad key sk-test-openai-1"}}))
    load(cli, {"input": "a", "output": "b"})
    cli.suite(defaultTest={"assert": [JUDGED | {"value": "kind"}]})
    done = cli("traces", "score")
    assert (done.code, "relevance could not score" in done.err, len(listed(cli, "--outcome", "error"))) == (1, True, 1)
    assert b"sk-test-openai-1" not in cli.stored_bytes()


def test_nothing_to_score_is_an_error(cli):
    cli.suite(defaultTest={"assert": [POLITE]})
    assert "nothing to score" in cli("traces", "score").err
    cli.suite(tests=[{"vars": {"t": "a"}, "assert": [POLITE]}, {"vars": {"t": "b"}}])
    assert "defaultTest" in cli("traces", "score").err


def test_following_scores_traces_as_they_arrive(cli):
    cli.suite(defaultTest={"assert": [POLITE]})
    load(cli, {"input": "early", "output": "please"})
    with cli.spawn("traces", "score", "--follow", "--settle", 0.5, "--json") as following:
        try:
            wait_until(lambda: listed(cli, "--outcome", "pass"))
            load(cli, {"input": "late", "output": "no"})
            wait_until(lambda: listed(cli, "--outcome", "fail"))
        finally:
            following.send_signal(signal.SIGINT)
        assert (json.loads(following.stdout.read())["scored"], following.wait()) == (2, 0)
