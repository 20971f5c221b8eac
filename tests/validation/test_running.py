"""Judges that are run on labelled texts. The hosted models are a scripted server."""

import json
import re

import pytest
from support.fake_server import Say

from passbar import judges
from passbar.metrics import GEval
from passbar.test_case import SingleTurnParams

FILE = ("--labels", "labels.csv")
RUBRIC = {"type": "llm-rubric", "metric": "polite", "value": "It is polite.", "provider": "openai:chat:judge"}


def verdict(passed):
    return json.dumps({"reason": "So it seems.", "pass": passed, "score": int(passed)})


def sharp(call):
    return verdict("kind" in call.last_message.rpartition("Output to check")[2])


@pytest.fixture(autouse=True)
def labels(cli):
    rows = [
        f"question {n} {{{{ 1/0 }}}},{'kind' if n % 2 else 'rude'} reply {n},{'Pass' if n % 2 else 'FAIL'}"
        for n in range(140)
    ]
    cli.write("labels.csv", "\n".join(["Input,Output,Label", *rows]))
    cli.suite(tests=[{"vars": {"t": "kind"}, "assert": [RUBRIC]}])


def test_a_suites_judge_is_paid_for_once_and_marked(cli, server):
    server.script(lambda call: "Hmm." if "reply 3\n" in call.last_message else sharp(call))
    found = cli("judge", "validate", *FILE, "--json").json
    assert (found["tp"], found["tn"], found["no_verdict"], found["models"]) == (69, 70, 1, ["judge-2027"])
    assert "Hmm." in found["without_verdict"][0]["reason"]
    server.calls.clear()
    cli("judge", "validate", *FILE)
    assert (len(server.calls), cli("eval", "--require-validated-judges").code) == (2, 0)


def test_a_judge_beside_a_validated_one_is_not_stale(cli, server):
    server.script(sharp)
    unnamed = [{**RUBRIC, "metric": None, "value": value} for value in ("It is polite.", "It is short.")]
    first, _ = cli("eval", "--json").json["judges"], cli.suite(tests=[{"vars": {"t": "kind"}, "assert": unnamed}])
    assert "more than one judge" in cli("judge", "validate", *FILE).err
    cli("judge", "validate", first[0]["fingerprint"][:6], *FILE)
    cli.suite(tests=[{"vars": {"t": "kind"}, "assert": [unnamed[0] | {"value": "It is kind."}, unnamed[1]]}])
    assert [one["state"] for one in cli("eval", "--json").json["judges"]] == ["stale", "never validated"]


def test_a_judge_that_is_down_records_nothing(cli, server):
    server.script(Say(status=400))
    done = cli("judge", "validate", *FILE)
    assert (done.code, "nothing was recorded" in done.err, cli("judge", "list", "--json").json) == (1, True, [])


def test_a_key_in_the_judges_settings_is_not_kept(cli, server):
    server.script(sharp)
    provider = {"id": "openai:chat:judge", "config": {"apiKey": "sk-written-in-the-suite-1"}}
    cli.suite(tests=[{"vars": {"t": "kind"}, "assert": [RUBRIC | {"provider": provider}]}])
    shown = cli("judge", "validate", *FILE, "--json").out
    assert cli("eval", "--require-validated-judges").code == 0
    assert b"written-in-the-suite" not in cli.stored_bytes() + shown.encode()


def test_self_consistency(cli, server):
    server.script(*[sharp] * 140, verdict(True))
    found = cli("judge", "validate", *FILE, "--repeat", 2, "-j", 1, "--json").json
    assert (found["consistency"]["value"], found["tnr"]["value"], len(server.calls)) == (0.5, 1, 280)


def test_code_checks_and_python_metrics(cli):
    cli.suite(tests=[{"vars": {"t": "kind"}, "assert": [{"type": "contains", "value": "kind"}]}])
    assert cli("judge", "validate", "contains", *FILE, "--json").json["kappa"] == 1
    source = """
from passbar.metrics import BaseMetric
class Kind(BaseMetric):
    threshold = 0.5
    def measure(self, case):
        self.score = float("rude" in case.actual_output and "question" in case.input)
        self.success = self.score > 0
        return self.score
"""
    cli.write("own.py", source)
    assert cli("judge", "validate", "--metric", "own.py:Kind", *FILE, "--json").json["kappa"] == -1


def test_g_eval_from_python(cli, server):
    def answer(call):
        asks_steps = "Write three to five steps" in call.raw.decode()
        return json.dumps(
            {"steps": ["Read it."]}
            if asks_steps
            else {"reason": "So.", "score": 8 if "kind" in call.last_message else 3}
        )

    server.script(answer)
    metric = GEval(
        name="Polite",
        criteria="It is polite.",
        evaluation_params=[SingleTurnParams.ACTUAL_OUTPUT],
        model="openai:chat:judge",
    )
    found = judges.validate(metric, labels="labels.csv").validation.findings
    assert (found.status, found.graded.suggested_cutoff, found.graded.spearman) == ("validated", 0.8, pytest.approx(1))


def test_pytest_can_require_validated_judges(cli, server):
    server.script(lambda call: json.dumps({"reason": "So.", "score": 8 if "kind" in call.last_message else 3}))
    source = """
from passbar import assert_test
from passbar.metrics import GEval
from passbar.test_case import LLMTestCase, SingleTurnParams
polite = GEval(
    name="Polite", evaluation_steps=["Read it."], evaluation_params=[SingleTurnParams.ACTUAL_OUTPUT],
    model="openai:chat:judge",
)
def test_one():
    assert_test(LLMTestCase(input="Hello", actual_output="A kind reply"), [polite])
"""
    cli.write("test_one.py", source)
    gated = ("test", "run", "test_one.py", "--require-validated-judges")
    never = cli(*gated)
    assert (never.code, "was never validated. See" in never.out) == (100, True)
    cli("judge", "validate", "--metric", "test_one.py:polite", *FILE)
    validated = cli(*gated)
    assert (validated.code, "is validated: TPR" in validated.out) == (0, True)
    # Another file, since this process keeps the first one's module.
    edited = cli.write("test_edited.py", source.replace("Read it.", "Read it twice."))
    stale = cli("test", "run", edited, "--require-validated-judges")
    assert (stale.code, "is stale" in stale.out) == (100, True)


def test_align_learns_from_train_only_and_its_rubric_is_the_validated_one(cli, server):
    server.script(lambda call: sharp(call) if "This one fails" in call.last_message else verdict(True))
    found = cli("judge", "align", *FILE, "-o", "polite.txt", "--json").json
    assert (found["examples"], found["test"]["status"], found["test"]["n"]) == (2, "validated", found["splits"]["test"])
    asked = {number for call in server.calls for number in re.findall(r"reply (\d+)\n</output", call.last_message)}
    taught = set(re.findall(r"reply (\d+)", found["rubric"]))
    held_out = {
        n
        for call in server.calls
        if "This one" in call.last_message
        for n in re.findall(r"reply (\d+)\n</output", call.last_message)
    }
    assert (len(asked), len(taught), taught & held_out) == (140, 2, set())
    cli.suite(tests=[{"vars": {"t": "kind"}, "assert": [RUBRIC | {"value": "file://polite.txt"}]}])
    assert cli("eval", "--require-validated-judges").code == 0
    assert "The test split was already used 1 time" in cli("judge", "validate", *FILE).out


def test_candidates_are_compared_with_their_cost_and_retirement(cli, server):
    server.script(sharp, model="gpt-4.1")
    server.script(verdict(True), model="gpt-4o-mini")
    graders = ("--grader", "openai:chat:gpt-4.1", "--grader", "openai:chat:gpt-4o-mini")
    large, small = cli("judge", "compare", *FILE, *graders, "--json").json["candidates"]
    assert (large["status"], small["status"], small["against_first"]["worse"]) == ("validated", "failed", 70)
    assert large["cost_per_1000"] > small["cost_per_1000"] > 0
    assert "worse by more than chance" in cli("judge", "compare", *FILE, *graders).out
    assert cli("judge", "list").out.count("2027-01-14") == 2


def test_a_judge_of_the_targets_family_or_the_weakest_is_named(cli, server):
    server.script(verdict(True))
    tests = [{"vars": {"t": "hi"}, "assert": [RUBRIC | {"provider": "openai:chat:gpt-5.4-mini"}]}]
    [mark] = cli.eval(providers=["openai:chat:gpt-5.4", "anthropic:messages:claude-sonnet-4-6"], tests=tests).results[
        "judges"
    ]
    assert mark["cautions"] == ["is a GPT model, and may favour GPT outputs", "is the weakest model in the comparison"]


@pytest.mark.parametrize(("fair", "favours", "accuracy"), [(True, None, 1), (False, "first", 0.5)])
def test_a_pairwise_judge_is_asked_in_both_orders(cli, server, fair, favours, accuracy):
    server.script(
        lambda call: json.dumps({"best": int(fair and "kind" in call.last_message.partition("Output 1:")[2])})
    )
    cli.write("pairs.csv", "a,b,best\n" + "".join(f"kind {n},rude {n},A\nrude {n}!,kind {n}!,B\n" for n in range(12)))
    options = ("--labels", "pairs.csv", "--output-columns", "a", "b", "--human-column", "best")
    found = cli(
        "judge", "pairwise", "--rubric", "More polite.", "--grader", "openai:chat:judge", *options, "--json"
    ).json
    assert (found["favours"], found["accuracy"]["value"], len(server.calls)) == (favours, accuracy, 48)
    assert cli("judge", "list", "--json").json[0]["state"] == ("validated" if fair else "failed")


def test_traces_are_judged_in_the_suites_words_and_leave_nothing_when_deleted(cli, server):
    server.script('{"reason": "It speaks of zebras.", "pass": true}')
    cli("traces", "import", cli.write("log.csv", "input,output\nWhat is striped?,Zebras are.\n"))
    [trace] = [one["trace_id"] for one in cli("traces", "list", "--json").json]
    cli("labels", "set", trace, "overall", "fail")
    cli.suite(tests=[{"vars": {"t": t}, "assert": [RUBRIC | {"value": "It answers: {{ t }}"}]} for t in "ab"])
    assert cli("judge", "validate", "--json").json["fp"] == 1
    assert "It answers: What is striped?" in server.calls[0].last_message
    assert cli("traces", "delete", trace, "--yes").code == 0
    assert b"zebras" not in cli.stored_bytes().lower()
