"""Cells that depend on each other, on hooks or on the clock."""

import json
import pickle

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.fake_server import Say

from passbar.core.errors import PassbarError
from passbar.core.plan import Plan
from passbar.engine.derived import Formula
from passbar.engine.extensions import Extensions
from passbar.engine.run import plan_digest
from passbar.suite.load import load_suite

MODEL = {"id": "openai:chat:m", "config": {"maxRetries": 0}}
HISTORY = "{% for turn in _conversation %}{{ turn.output }}>{% endfor %}{{t}}"
BEST = {"vars": {"t": "x"}, "assert": [{"type": "select-best", "value": "The kindest."}]}
THREE_COLUMNS = {
    "prompts": ["a{{t}}", "b{{t}}", "c{{t}}"],
    "defaultTest": {"options": {"provider": "openai:chat:judge"}},
}


def turns(*texts, **keys):
    return [{"vars": {"t": text}, **keys} for text in texts]


def failing_on(text):
    return lambda call: Say(status=400) if call.last_message == text else call.last_message


def test_each_repeat_has_its_own_conversation_of_untransformed_outputs(cli):
    tests = turns("a", "b", options={"transform": "output.toUpperCase()"})
    done = cli.eval("--repeat", 2, prompts=[HISTORY], tests=tests)
    assert done.outputs == ["A", "A", "A>B", "A>B"]
    assert [row["prompt"]["raw"] for row in done.rows[2:]] == ["a>b", "a>b"]
    assert "_conversation" not in done.rows[3]["vars"]


def test_retrying_a_turn_reruns_only_the_turns_that_it_changes(cli, server):
    server.script(failing_on("a>b"))
    tests = turns("a", "b", "c") + turns("z", metadata={"conversationId": 2})
    assert cli.eval("--no-cache", prompts=[HISTORY], providers=[MODEL], tests=tests).outputs == ["a", None, "a>c", "z"]
    server.script(failing_on(None))
    server.calls.clear()
    assert cli.eval("--no-cache", "--retry-errors").outputs == ["a", "a>b", "a>a>b>c", "z"]
    assert len(server.calls) == 2


def test_a_test_that_needs_a_lost_output_is_an_error_and_is_not_paid_for(cli, server):
    server.script(failing_on("a"))
    done = cli.eval(providers=[MODEL], tests=turns("a", options={"storeOutputAs": "first"}) + turns("{{first}}!", "c"))
    assert (done.outcomes, len(server.calls)) == (["error", "error", "unchecked"], 2)


def test_a_stored_output_is_never_a_template(cli, server):
    server.script("{{ t }} file://x", lambda call: call.last_message)
    tests = turns("a", options={"storeOutputAs": "first"}) + turns("{{first}}")
    assert cli.eval(providers=[MODEL], tests=tests).outputs[1] == "{{ t }} file://x"


@pytest.mark.parametrize(
    ("reply", "outcomes"),
    [
        ('{"reason": "Kind.", "best": 1}', ["fail", "pass", "fail"]),
        ("2", ["fail", "fail", "pass"]),
        ('{"best": 3}', ["error"] * 3),
        ("They are all fine.", ["error"] * 3),
    ],
)
def test_select_best_passes_the_judges_choice(cli, server, reply, outcomes):
    server.script(reply, model="judge")
    assert cli.eval(tests=[BEST], **THREE_COLUMNS).outcomes == outcomes


def test_a_row_is_compared_again_once_its_error_is_mended(cli, server):
    server.script(failing_on("ax"), model="m")
    server.script('{"reason": "Kind.", "best": 0}', model="judge")
    assert cli.eval("--no-cache", providers=[MODEL], tests=[BEST], **THREE_COLUMNS).outcomes == [
        "error",
        "pass",
        "fail",
    ]
    server.script(failing_on(None), model="m")
    assert cli.eval("--no-cache", "--retry-errors").outcomes == ["pass", "fail", "fail"]
    assert (len(server.calls_to("m")), len(server.calls_to("judge"))) == (4, 2)


HOOKS = """\
import json
seen = []
def hook(name, context):
    seen.append(name)
    if name == "beforeAll":
        open("started", "w").close()
        context["suite"]["defaultTest"]["vars"]["u"] = "!"
    if name == "beforeEach":
        if context["test"]["vars"]["t"] == "crash":
            raise ValueError("no session")
        context["test"]["assert"].append({"type": "contains", "value": "a"})
    if name == "afterEach":
        context["result"]["metadata"]["hooks"] = len(seen)
        context["result"]["success"] = True
    if name == "afterAll":
        json.dump([seen, [row["success"] for row in context["results"]]], open("ended.json", "w"))
    return context
"""


def test_hooks_share_state_change_tests_and_cost_one_cell_when_they_fail(cli):
    cli.write("hooks.py", HOOKS)
    cli.suite(prompts=["{{t}}{{u}}"], tests=turns("a", "crash", "b"), extensions=["file://hooks.py:hook"])
    assert cli("validate").code == cli("eval", "--dry-run").code == 0
    assert not (cli.folder / "started").exists()
    done = cli.eval("-j", 1)
    assert (done.outputs, done.outcomes) == (["a!", None, "b!"], ["pass", "error", "fail"])
    assert done.rows[0]["metadata"]["hooks"] == 3
    seen, successes = json.loads((cli.folder / "ended.json").read_text())
    assert (seen, successes) == (["beforeAll", *["beforeEach", "afterEach"] * 3, "afterAll"], [True, False, False])


def test_a_failed_after_all_hook_fails_the_gate_and_keeps_the_results(cli):
    cli.write("hooks.js", "exports.afterAll = () => { throw new Error('no upload'); };")
    done = cli.eval("-x", "file://hooks.js:afterAll", tests=turns("a"))
    assert (done.code, done.outputs, "no upload" in done.results["gate"]["reason"]) == (100, ["a"], True)


def test_a_broken_scoring_function_is_an_error(cli):
    cli.write("score.py", "def get_assert(scores, context):\n    return scores['absent']\n")
    tests = turns("a", assertScoringFunction="file://score.py", **{"assert": [{"type": "contains", "value": "a"}]})
    assert cli.eval(tests=tests).outcomes == ["error"]


def test_cells_past_the_time_limit_are_errors(cli, server):
    server.script(Say("late", delay=3))
    done = cli.eval("-j", 1, providers=[MODEL], tests=turns("a", "b"), evaluateOptions={"maxEvalTimeMs": 50})
    assert (done.code, done.reasons) == (100, ["the run reached its time limit of 0.05 s"] * 2)


def test_a_serial_test_runs_alone(cli, server):
    server.script(Say("ok", delay=0.02))
    cli.eval(providers=[MODEL], tests=turns("a", "b", "c", options={"runSerially": True}) + turns("d"))
    assert (len(server.calls), server.peak_in_flight) == (4, 1)


def test_a_formula_with_no_value_is_shown_as_none(cli):
    formulas = {"ratio": "hit / miss", "next": "ratio + 1", "safe": "miss > 0 ? hit / miss : -2 ^ 2"}
    tests = turns("a", **{"assert": [{"type": "contains", "value": "a", "metric": "hit"}]})
    cli.suite(tests=tests, derivedMetrics=[{"name": name, "value": value} for name, value in formulas.items()])
    done = cli("eval", "--json")
    assert done.json["columns"][0]["derived"] == {"ratio": None, "next": None, "safe": -4}
    assert 'uses "miss", which no check has as its metric' in done.err


ARITHMETIC = st.recursive(
    st.sampled_from(["1", "2.5", "a"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*"), inner).map(" ".join)
        | inner.map("({})".format)
        | inner.map("-{}".format)
    ),
)


@given(ARITHMETIC)
def test_formulas_agree_with_python(text):
    assert Formula(text).evaluate({"a": 3}) == pytest.approx(eval(text, {"a": 3}))


@given(st.text("a1.()?:+-/<= ", max_size=12))
def test_any_text_is_a_formula_or_a_clear_error(text):
    try:
        assert all(name in text for name in Formula(text).names)
    except PassbarError as error:
        assert "cannot be read" in str(error)


def test_a_test_that_a_hook_edits_keeps_its_line(cli):
    hook = "def beforeAll(context):\n    tests = context['suite']['tests']\n    tests[1]['vars']['t'] = 'edited'\n"
    cli.write("hooks.py", hook + "    tests.append({'vars': {'t': 'added'}})\n")
    path = cli.suite(tests=turns("a", "b"), extensions=["file://hooks.py:beforeAll"])
    written = [case.origin for case in load_suite(path, start_hooks=False).plan.cases]
    plan = load_suite(path).plan
    Extensions.of(plan).close()
    assert [case.vars["t"] for case in plan.cases] == ["a", "edited", "added"]
    assert [case.origin for case in plan.cases[:2]] == written


def test_a_plan_survives_being_sent_to_another_process(cli):
    options = {"prefix": "> ", "storeOutputAs": "x", "repeat": 2, "seed": 1}
    plan = load_suite(cli.suite(tests=turns("a", options=options, provider="echo", prompts=["prompt 1"]))).plan
    for copy in (msgspec.json.decode(msgspec.json.encode(plan), type=Plan), pickle.loads(pickle.dumps(plan))):
        assert (list(copy.jobs()), plan_digest(copy)) == (list(plan.jobs()), plan_digest(plan))


def test_a_tests_own_provider_keeps_the_columns_transform_unless_it_has_one(cli):
    own = {"id": "echo", "transform": "output + ' own'"}
    tests = [{"vars": {"t": "a"}, "provider": "echo"}, {"vars": {"t": "b"}, "provider": own}]
    done = cli.eval(providers=[{"id": "echo", "transform": "output + ' column'"}], tests=tests)
    assert done.outputs == ["a column", "b own"]
