"""Bad input names the file, the line and the fix, before any call."""

import pytest

START = "prompts: ['{{t}}']\nproviders: [openai:chat:m]\ntests:\n  - vars:\n      t: x\n"


@pytest.mark.parametrize(
    ("rest", "line", "advice"),
    [
        ("    asert: [{type: contains, value: x}]", 6, 'Did you mean "assert"?'),
        ("    assertions: [{type: contains, value: x}]", 6, 'Did you mean "assert"?'),
        ("      assert: [{type: contains, value: x}]", 6, 'is inside "vars"'),
        ("assert: [{type: contains, value: x}]", 6, "defaultTest"),
        ("    assert:\n      - {type: not-icontain, value: x}", 7, 'Did you mean "not-icontains"?'),
        ("    assert:\n      - {type: contains}", 7, "needs a `value`"),
        ("    assert:\n      - {type: contains-all, value: []}", 7, "empty"),
        ("    assert:\n      - {type: latency}", 7, "needs a `threshold`"),
        ("    assert:\n      - {type: regex, value: '(?i)x'}", 7, "(?i:x)"),
        ("    assert:\n      - {type: javascript, value: 'output.('}", 7, "does not compile"),
        ("    assert:\n      - {type: python, value: 'output =='}", 7, "does not compile"),
        ("    assert:\n      - {type: python, value: 'file://gone.py'}", 7, "no file gone.py"),
        ("    assert:\n      - {type: is-json, value: {type: wrong}}", 7, "Schema is not valid"),
        ("    assert:\n      - type: equals\n        value: {{t}}", 8, "must be quoted"),
        ("    threshold: high", 6, "expected a number"),
        ("    vars: {}", 6, "already set on line 4"),
        ("\tassert: []", 6, "not valid YAML"),
        ("  - file://more.jsonl", 6, "no file more.jsonl"),
        ("  - {t: flat}", 6, "has no `vars`"),
    ],
)
def test_a_mistake_stops_the_run(cli, server, rest, line, advice):
    cli.write("passbar.yaml", START + rest + "\n")
    for command in ("eval", "validate"):
        done = cli(command)
        assert done.code == 1
        assert f"passbar.yaml:{line}: " in done.err
        assert advice in done.err
    assert server.calls == []


def test_all_mistakes_are_reported_together(cli):
    cli.write("prompt.txt", "fine\n\n{% if %}\n")
    rubric = {"type": "llm-rubric", "value": "x"}
    cli.suite(prompts=["file://prompt.txt"], providers=["opnai:m", "anthropic:m"], tests=[{"assert": [rubric]}])
    problems = "\n".join(f"{p['file']}:{p['line']} {p['message']}" for p in cli("validate", "--json").json["problems"])
    for expected in ("prompt.txt:3", 'Did you mean "openai"?', "Set ANTHROPIC_API_KEY", "needs a judge"):
        assert expected in problems


def test_other_unknown_keys_and_undefined_variables_only_warn(cli):
    done = cli.eval(version=2, tests=[{"vars": {"other": "x"}, "assert": [{"type": "equals", "value": ""}]}])
    assert done.code == 0
    assert 'no key "version"' in done.err
    assert 'a prompt uses "t"' in done.err


@pytest.mark.parametrize(("flags", "tests"), [((), []), (("--filter-pattern", "zzz"), [{"description": "a"}])])
def test_a_run_with_no_cases_is_an_error(cli, flags, tests):
    assert cli.eval(*flags, tests=tests).code == 1


def test_an_output_that_cannot_be_written_costs_no_calls(cli, server):
    cli.write("passbar.yaml", START)
    assert (cli("eval", "-o", "out.doc").code, server.calls) == (1, [])


@pytest.mark.parametrize(
    ("key", "meant"), [("vras", "vars"), ("dsecriptoin", "description"), ("treshold", "threshold")]
)
def test_swapped_letters_count_as_one_slip(cli, key, meant):
    done = cli.eval(tests=[{"id": "a", "assert": [], key: 1}])
    assert done.code == 1
    assert f'Did you mean "{meant}"?' in done.err
