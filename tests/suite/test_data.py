"""Data arrives unchanged."""

import pytest

HOSTILE = "a {# b {{ 6*7 }} {% if %} {{ env.HOME }} {{ unknown }}"


@pytest.mark.parametrize("prompt", ["{{t}}", "{% if t %}{{ t }}{% endif %}"])
def test_data_is_never_run_as_a_template(cli, prompt):
    cli.write("tests.jsonl", f'{{"vars": {{"t": "{HOSTILE}"}}}}\n\n{{"vars": {{"t": "file://t.txt"}}}}\n')
    cli.write("t.txt", HOSTILE)
    assert cli.eval(prompts=[prompt], tests="file://tests.jsonl").outputs == [HOSTILE, HOSTILE]


def test_a_reference_to_a_defined_variable_is_filled_in(cli):
    variables = {"t": "{{ a }} {{ user.name | upper }} {{ t }}", "a": "{{ b }}", "b": "deep", "user": {"name": "bo"}}
    assert cli.eval(tests=[{"vars": variables}]).outputs == ["deep BO {{ t }}"]


def test_a_reply_that_names_a_variable_reaches_the_judge_as_it_is(cli, server):
    server.script("{{ t }}", model="m")
    cli.check(
        "x", {"type": "llm-rubric", "value": "Fine.", "provider": "openai:chat:judge"}, providers=["openai:chat:m"]
    )
    assert "\n{{ t }}\n" in server.calls_to("judge")[0].last_message


def test_a_template_that_fails_names_the_test_and_the_file(cli):
    cli.write("p.txt", "{{ n.nope() }}")
    [reason] = cli.eval(prompts=["file://p.txt"], tests=[{"description": "zero", "vars": {"n": 0}}]).reasons
    assert reason.startswith('p.txt:1, for the test "zero"')


def test_yaml_scalars_follow_version_1_2(cli):
    values = ["no", "010", "2031-04-09", "12:30", "2.0", "9007199254740993", "{a: 1}"]
    cli.write(
        "passbar.yaml",
        "prompts: ['<{{t}}>']\nproviders: [echo]\ntests:\n" + "".join(f"- vars:\n    t: {v}\n" for v in values),
    )
    assert cli.eval().outputs == ["<no>", "<10>", "<2031-04-09>", "<12:30>", "<2>", "<9007199254740993>", '<{"a":1}>']


def test_default_test_and_a_prompt_file_with_two_prompts(cli):
    cli.write("p.txt", "\ufeffHi {{t}} {{x}}\r\n---\r\nBye {{t}}\r\n")
    default = {"vars": {"t": "default", "x": "!"}, "assert": [{"type": "starts-with", "value": "Hi"}]}
    done = cli.eval(prompts=["p.txt"], defaultTest=default, tests=[{"vars": {"t": "own"}}])
    assert (done.outputs, done.outcomes) == (["Hi own !", "Bye own"], ["pass", "fail"])


def test_case_keys_survive_reordering_and_insertion(cli):
    tests = [{"description": "same", "vars": {"t": t}} for t in "ab"] + [{"vars": {"t": "c"}}]

    def keys(tests):
        return {row["vars"]["t"]: row["caseKey"] for row in cli.eval(tests=tests).rows}

    before = keys(tests)
    assert len(set(before.values())) == 3
    assert before.items() <= keys([{"vars": {"t": "new"}}, *reversed(tests)]).items()
