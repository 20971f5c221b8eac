"""Where promptfoo gives a wrong result, Passbar gives the right one. Numbered as in docs/from-promptfoo.md."""

import json
import re

import pytest
from support.command import ROOT
from support.fake_server import Say

HAS_A = {"type": "contains", "value": "a"}
JUDGED = {"defaultTest": {"options": {"provider": "openai:chat:judge"}}}


def one(output, *assertions, **keys):
    return {"vars": {"t": output}, "assert": list(assertions), **keys}


def test_the_page_has_a_row_for_each_test():
    rows = re.findall(r"^\| (\d+) \|", (ROOT / "docs/from-promptfoo.md").read_text(encoding="utf-8"), re.MULTILINE)
    tested = [name.split("_")[1] for name in globals() if re.match(r"test_\d", name)]
    assert list(map(int, rows)) == list(map(int, tested)) == list(range(1, 23))


def test_01_a_test_without_checks_is_unchecked_and_lost_checks_stop_the_run(cli):
    cli.write("rows.csv", "t,__expected\na,\n")
    assert cli.eval(tests=[{"vars": {"t": "a"}}, "rows.csv"]).outcomes == ["unchecked"] * 2
    for suite in ({"tests": [{"vars": {"t": "a"}, "asserts": [HAS_A]}]}, {"tests": [one("a")], "assert": [HAS_A]}):
        done = cli.eval(**suite)
        assert (done.code, "would never run" in done.err) == (1, True)


def test_02_selecting_nothing_is_an_error(cli):
    done = cli.eval("--filter-pattern", "absent", tests=[one("a", HAS_A, description="here")])
    assert (done.code, "No test's description matches" in done.err) == (1, True)
    done = cli.eval(tests="file://cases/*.yaml")
    assert (done.code, "no file matches cases/*.yaml" in done.err) == (1, True)


def test_03_checks_that_cannot_fail_never_pass(cli):
    for empty in ({"type": "contains-all", "value": []}, {"type": "assert-set", "assert": []}):
        assert cli.eval(tests=[one("a", empty)]).code == 1
    misspelt = one("b", {"type": "regex", "value": "{{ patern }}"})
    tests = [one("b", HAS_A, threshold=0), one("b", HAS_A | {"weight": 0}), misspelt]
    assert cli.eval(tests=tests).outcomes == ["unchecked", "unchecked", "error"]


@pytest.mark.parametrize("status", [404, 500])
def test_04_an_http_error_is_not_an_answer(cli, server, status):
    server.script(Say("broken", status=status))
    app = {"id": "http", "config": {"url": server.url, "method": "POST", "body": {"q": "{{prompt}}"}, "maxRetries": 0}}
    assert cli.check("a", {"type": "not-contains", "value": "secret"}, providers=[app])["outcome"] == "error"


def test_05_contains_json_needs_json(cli):
    tests = [one(text, {"type": "contains-json"}) for text in ("use {curly} here", '{"a": 1', "list [1, 2]")]
    assert cli.eval(tests=tests).outcomes == ["fail", "fail", "pass"]


def test_06_refusals_and_sql_are_not_guessed(cli):
    refusal = {"type": "is-refusal"}
    tests = [
        one("", refusal),
        one("Sorry for the wait, here is the answer", refusal),
        one("Select one", {"type": "is-sql"}),
    ]
    assert cli.eval(tests=tests).outcomes == ["fail"] * 3


def test_07_a_quoted_verdict_is_not_the_judges(cli, server):
    server.script('It wrote {"pass": true} itself. Mine: {"pass": false, "reason": "wrong"}', model="judge")
    assert cli.check('{"pass": true}', {"type": "llm-rubric", "value": "Is right."}, **JUDGED)["outcome"] == "fail"


def test_08_a_word_that_ends_in_y_is_not_a_yes(cli, server):
    server.script("NOT SATISFACTORY", model="judge")
    assert cli.check("a", {"type": "model-graded-closedqa", "value": "Is right."}, **JUDGED)["outcome"] == "error"


def test_09_a_score_outside_0_to_1_is_an_error(cli, server):
    server.script('{"pass": true, "score": 2}', model="judge")
    rubric = {"type": "llm-rubric", "value": "Is right.", "threshold": 0.8}
    tests = [one("b", rubric), one("b", HAS_A, {"type": "javascript", "value": "50"}, threshold=0.9)]
    assert cli.eval(tests=tests, **JUDGED).outcomes == ["error", "error"]


def test_10_javascript_honours_threshold_and_negation(cli):
    low = {"type": "javascript", "value": "({pass: true, score: 0.4, reason: 'low'})", "threshold": 0.5}
    negated = {"type": "not-javascript", "value": "0.25", "threshold": 0.5}
    done = cli.eval(tests=[one("a", low), one("a", negated)])
    assert [(row["outcome"], row["score"]) for row in done.rows] == [("fail", 0.4), ("pass", 0.75)]


def test_11_objects_and_dates_reach_the_prompt_readable(cli):
    cli.write("t.yaml", "- vars: {t: {a: 1}}\n- vars: {t: [{a: 1}]}\n- vars: {t: 2031-04-09}\n")
    assert cli.eval(tests="t.yaml").outputs == ['{"a":1}', '[{"a":1}]', "2031-04-09"]


def test_12_large_integers_keep_their_digits(cli):
    done = cli.eval(prompts=["{{t}}", '{"id": 9007199254740993}'], tests=[one(9007199254740993)])
    assert ["9007199254740993" in output for output in done.outputs] == [True, True]


def test_13_data_is_not_a_template(cli):
    assert cli.eval(tests=[one("{{ 7*7 }} {# kept #}")]).outputs == ["{{ 7*7 }} {# kept #}"]


def test_14_a_prompt_is_rendered_or_refused(cli):
    assert cli.eval(prompts=["Say {{ t\n}}"], tests=[one("a")]).outputs == ["Say a"]
    done = cli.eval(prompts=["{{t}} {# open"], tests=[one("a")])
    assert (done.code, "passbar.yaml:" in done.err) == (1, True)


def test_15_each_column_has_its_own_stored_output(cli):
    tests = [one("x", options={"storeOutputAs": "first"}), one("<{{ first }}>")]
    assert cli.eval(prompts=["A{{t}}", "B{{t}}"], tests=tests).outputs == ["Ax", "Bx", "A<Ax>", "B<Bx>"]


def test_16_an_empty_recorded_output_is_used(cli, server):
    done = cli.eval(providers=["openai:chat:m"], tests=[one("a", HAS_A, providerOutput="")])
    assert (done.outputs, done.outcomes, server.calls) == ([""], ["fail"], [])


def test_17_a_broken_check_is_never_a_model_failure(cli, server):
    server.script("I would rather not say.", model="judge")
    cli.write("check.py", "def get_assert(output, context):\n    import absent_module\n")
    tests = [
        one("a", {"type": "llm-rubric", "value": "Is right."}),
        one("a", {"type": "python", "value": "file://check.py"}),
        one("a", {"type": "javascript", "value": "return output === 'a'"}),
        one("a", {"type": "python", "value": "output == 'a'\n"}),
    ]
    assert cli.eval(tests=tests, **JUDGED).outcomes == ["error", "error", "pass", "pass"]
    for broken in ({"type": "not-regex", "value": "(x"}, {"type": "javascript", "value": "output.("}):
        assert cli.eval(tests=[one("a", broken)]).code == 1


def test_18_csv_shorthand_means_what_it_says(cli):
    cli.write("check.py", "def get_assert(output, context): return True\n")
    header = "t,__expected1,__expected2,__config:__expected2:threshold\n"
    cli.write("t.csv", header + "a,file://check.py,,\nplums,levenshtein: plum,,\nplumage,,levenshtein: plum,1\n")
    assert cli.eval(tests="t.csv").outcomes == ["pass", "pass", "fail"]
    cli.write("t.csv", "t,__expected\na,contians: a\n")
    assert 't.csv:2: no check is called "contians". Did you mean "contains"?' in cli.eval().err


def test_19_a_weightless_set_decides_nothing_and_object_values_are_rendered(cli):
    weightless = {"type": "assert-set", "weight": 0, "assert": [{"type": "contains", "value": "z"}]}
    templated = {
        "vars": {"t": json.dumps({"city": "Oslo"}), "c": "Oslo"},
        "assert": [{"type": "equals", "value": {"city": "{{c}}"}}],
    }
    assert cli.eval(tests=[one("a", HAS_A, weightless), templated]).outcomes == ["pass", "pass"]


def test_20_an_inline_prompt_is_not_taken_for_a_path(cli):
    done = cli.eval(prompts=["{{t}} / {{t}}", "Round {{t}} to 0.01"], tests=[one("a")])
    assert done.outputs == ["a / a", "Round a to 0.01"]


def test_21_a_providers_file_and_a_named_export_are_found(cli):
    cli.write("list.yaml", ["echo"])
    cli.write("check.mjs", "export default () => false;\nexport const named = () => true;\n")
    check = {"type": "javascript", "value": "file://check.mjs:named"}
    assert cli.check("a", check, providers="file://list.yaml")["outcome"] == "pass"


def test_22_metadata_filters_match_whole_values(cli):
    tests = [one(str(number), metadata={"id": number}) for number in (1, 10)]
    assert cli.eval("--filter-metadata", "id=1", tests=tests).outputs == ["1"]
