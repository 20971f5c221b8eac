"""Things that suites written for promptfoo do, beyond the recorded cases."""

import json
import shutil

import pytest
import xlsxwriter

from passbar.core.yamlfile import location, parse_yaml

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
ONE_TEST = [{"vars": {"t": 'a "b"'}}]


@pytest.mark.parametrize(
    ("check", "missing"),
    [
        ({"type": "python", "value": "file://check.py"}, "not_installed"),
        ({"type": "python", "value": "import not_installed\nreturn True"}, "not_installed"),
        ({"type": "contains", "value": "a", "transform": "file://check.py:get_assert"}, "PROMPTFOO_PYTHON"),
        pytest.param({"type": "javascript", "value": "file://check.js"}, "not-installed", marks=needs_node),
    ],
)
def test_a_missing_import_stops_the_run_before_any_call(cli, server, check, missing):
    cli.write("check.py", "import not_installed\ndef get_assert(output, context): return True")
    cli.write("check.js", "require('not-installed'); module.exports = () => true")
    done = cli.eval(providers=["openai:chat:m"], tests=[{"vars": {"t": "a"}, "assert": [check]}])
    assert (done.code, server.calls) == (1, [])
    assert "passbar.yaml:9" in done.err and missing in done.err
    assert cli("validate").code == 0


def test_an_import_that_a_snippet_makes_possible_is_not_refused(cli, server):
    cli.write("lib/rules.py", "OK = True")
    code = "import sys\nsys.path.append('lib')\nimport rules\nreturn rules.OK"
    assert cli.check("a", {"type": "python", "value": code}, providers=["openai:chat:m"])["outcome"] == "pass"


@pytest.mark.parametrize(
    ("code", "more", "outcome", "score"),
    [
        ("JSON.parse(output).items && JSON.parse(output).items.length > 0", {}, "fail", 0),
        ("const data = JSON.parse(output);\nreturn data.name && data.name.length > 2", {}, "fail", 0),
        ("const data = JSON.parse(output);\nif (data) { data.name === 'a' }", {}, "error", 0),
        ("output.length", {"threshold": 5}, "pass", 1),
        ("output.length", {"threshold": 50}, "fail", 0),
        ("output.length", {}, "error", 0),
        ("context.provider.id() === 'echo' && `${context.provider.id}` === 'echo'", {}, "pass", 1),
        pytest.param("process.pid > 0 && context.provider.id() === 'echo'", {}, "pass", 1, marks=needs_node),
    ],
)
def test_what_inline_checks_return(cli, code, more, outcome, score):
    row = cli.check('{"name": ""}', {"type": "javascript", "value": code, **more})
    assert (row["outcome"], row["score"]) == (outcome, score)


def test_a_count_with_no_weight_is_recorded_and_decides_nothing(cli):
    count = {"type": "javascript", "value": "output.length", "weight": 0, "metric": "length"}
    row = cli.check("abcd", count, {"type": "contains", "value": "z"})
    assert (row["outcome"], row["score"], row["namedScores"]) == ("fail", 0, {"length": 4})


def test_prompts_include_files(cli):
    cli.write("parts/head.txt", 'Say {% include "./tail.txt" %}')
    cli.write("parts/tail.txt", "{{t}}")
    chat = json.dumps([{"role": "user", "content": '{% include "parts/head.txt" %}'}])
    trimmed = "<  {%- include 'parts/tail.txt' -%}  >{% include 'no.txt' ignore missing %}{# {% include 'no' %} #}"
    text, messages = cli.eval(prompts=[trimmed, chat], tests=ONE_TEST).outputs
    assert (text, json.loads(messages)[0]["content"]) == ('<a "b">', 'Say a "b"')


@pytest.mark.parametrize(("name", "said"), [("self.txt", "includes itself"), ("gone.txt", "gone.txt")])
def test_an_include_that_cannot_be_read_stops_the_run(cli, name, said):
    cli.write("self.txt", '{% include "self.txt" %}')
    done = cli.eval(prompts=[f'a {{% include "{name}" %}}'], tests=ONE_TEST)
    assert done.code == 1 and said in done.err and "passbar.yaml:2" in done.err


def test_a_prompt_can_be_what_a_command_prints(cli):
    cli.write("make it.sh", '#!/bin/sh\nprintf "%s" "$1"').chmod(0o755)
    done = cli.eval(prompts=["exec: sh 'make it.sh'", "file://make it.sh"], tests=ONE_TEST)
    assert [json.loads(output)["vars"] for output in done.outputs] == [{"t": 'a "b"'}] * 2
    assert 'cannot run "nothing-here"' in cli.eval(prompts=["exec: nothing-here"]).err


def test_a_prompt_whose_text_is_under_another_key_does_not_send_its_id(cli):
    done = cli.eval(prompts=[{"id": "agent", "content": "Help with {{t}}"}])
    assert done.code == 1 and 'Rename it to "raw"' in done.err


def test_a_python_provider_gets_the_files_in_its_config(cli):
    cli.write("app.py", "def call_api(p, options, c): return {'output': [options['config'][k] for k in 'abc']}")
    cli.write("a.yaml", "x: 1")
    cli.write("b.md", "Be brief.")
    config = {"a": "file://a.yaml", "b": {"system": "file://b.md"}, "c": "file://index.db"}
    done = cli.eval(providers=[{"id": "file://app.py", "config": config}], tests=ONE_TEST)
    assert done.outputs == [[{"x": 1}, {"system": "Be brief."}, "file://index.db"]]


def test_tools_can_come_from_a_script_and_quoted_numbers_are_sent_as_numbers(cli, server):
    tools = [{"type": "function", "function": {"name": "wake", "parameters": {"type": "object"}}}]
    cli.write("tools.py", f"def get_tools(): return {tools}")
    config = {"tools": "file://tools.py:get_tools", "temperature": "0.5", "seed": "7"}
    cli.eval(providers=[{"id": "openai:chat:m", "config": config}], tests=ONE_TEST)
    [call] = server.calls
    assert (call.json["tools"], call.json["temperature"], call.json["seed"]) == (tools, 0.5, 7)


@pytest.mark.parametrize("config", [{"max_tokens": "many"}, {"temperature": [1]}, {"apiHost": 5}])
def test_a_setting_of_the_wrong_type_is_named(cli, server, config):
    done = cli.eval(providers=[{"id": "openai:chat:m", "config": config}], tests=ONE_TEST)
    assert (done.code, server.calls) == (1, [])
    assert next(iter(config)) in done.err and "passbar.yaml:" in done.err


def test_an_app_that_is_sent_only_variables_is_not_told_to_define_prompt(cli):
    app = {"id": "http", "config": {"url": "http://127.0.0.1:9", "method": "POST", "body": {"q": "{{t}}"}}}
    cli.write("passbar.yaml", {"providers": [app], "tests": ONE_TEST})
    assert cli("validate", "--json").json["warnings"] == []


def test_conversation_relevance_judges_each_turn(cli, server):
    server.script(json.dumps({"verdicts": [{"reason": "r", "verdict": word} for word in ("yes", "no")]}))
    turns = [{"input": "When do you open?", "output": "At 8."}, {"input": "And close?", "output": "We sell hats."}]
    check = {"type": "conversation-relevance", "provider": "openai:chat:judge", "threshold": 0.8}
    [row] = cli.eval(tests=[{"vars": {"t": "a", "_conversation": turns}, "assert": [check]}]).rows
    assert (row["outcome"], row["score"]) == ("fail", 0.5)
    assert "We sell hats." in row["gradingResult"]["reason"]


def test_entries_of_one_layout_keep_their_own_lines():
    first, second, merged = parse_yaml("- &a\n  x: 1\n  y: 2\n- &b\n  x: 1\n  y: 2\n- <<: *a\n  z: 3\n", "f")
    assert [location(one, "y").line for one in (first, second, merged)] == [3, 6, 3]


@pytest.mark.parametrize(
    ("text", "said"),
    [('// exported\n[{"vars":{"t":"a"}}]', "Remove any comment"), ("```json\n[]\n```", "Remove the ```")],
)
def test_what_was_pasted_around_a_file_of_tests_is_named(cli, text, said):
    cli.write("tests.json", text)
    assert said in cli.eval(tests="tests.json").err


def test_a_variable_that_mixes_a_path_with_text_is_explained(cli):
    done = cli.eval(tests=[{"vars": {"t": "file://a.txt\n\nAnd **more**."}}])
    assert done.code == 1 and "a variable of its own" in done.err


def test_a_cover_sheet_is_not_read_as_tests(cli):
    with xlsxwriter.Workbook(cli.folder / "tests.xlsx") as book:
        book.add_worksheet("About").write_column(0, 0, ["Exported on Monday", "Ask Sam about it"])
        sheet = book.add_worksheet("Cases")
        sheet.write_row(0, 0, ["t", "__expected"])
        sheet.write_row(1, 0, ["a", "b"])
    assert cli.eval(tests="tests.xlsx").outcomes == ["fail"]
