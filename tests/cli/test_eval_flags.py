"""The flags of `eval` that change, pick from or repeat a suite."""

import signal

import pytest
from support.command import wait_until

HAS_OK = {"assert": [{"type": "contains", "value": "ok"}]}
NUMBERED = [{"description": f"test {n}", "vars": {"t": str(n)}} for n in range(10)]
APP = """\
from pathlib import Path
def call_api(prompt, options, context):
    with open("calls.txt", "a") as calls:
        calls.write(prompt + "\\n")
    return {"error": "down"} if prompt == "flaky ok" and not Path("mended").exists() else {"output": prompt}
"""


def test_filters_apply_in_order_to_whole_tests(cli):
    cli.suite(tests=[{"description": "test 2a", "vars": {"t": ["x", "y"]}}, *NUMBERED])
    assert cli.eval("-n", 1).outputs == ["x", "y"]
    assert cli.eval("--filter-range", "9:").outputs == ["8", "9"]
    assert cli.eval("-n", 2, "--filter-range", "2:9", "--filter-pattern", "[2-8]").outputs == ["3", "4"]
    for flags in (
        ["--filter-range", "5:5"],
        ["--filter-range", "5"],
        ["--filter-pattern", "("],
        ["--filter-metadata", "a"],
    ):
        done = cli.eval(*flags)
        assert (done.code, flags[0] in done.err) == (1, True)


def test_a_sample_can_be_drawn_again_and_resumed(cli):
    done = cli.eval("--filter-sample", 3, tests=NUMBERED)
    seed = done.err.split("--filter-sample-seed ")[1].split()[0]
    assert len(done.outputs) == 3
    assert cli.eval("--resume").outputs == done.outputs
    assert cli.eval("--filter-sample", 3, "--filter-sample-seed", seed).outputs == done.outputs


def test_a_provider_that_is_filtered_out_needs_no_key(cli):
    hosted = {"id": "openai:chat:m", "config": {"apiKey": "{{ env.ABSENT }}"}}
    cli.suite(providers=["echo", hosted], prompts=[{"label": "one", "raw": "1{{t}}"}, "Two {{t}}"], tests=NUMBERED[:1])
    assert cli.eval().code == 1
    assert cli.eval("--filter-providers", "^echo", "--filter-prompts", "Two").outputs == ["Two 0"]
    assert "They are: echo, openai:chat:m" in cli.eval("--filter-targets", "gemini").err


def test_failures_and_errors_can_be_run_again(cli):
    cli.write("app.py", APP)
    tests = [{"vars": {"t": text}} for text in ("ok", "bad", "flaky ok")]
    cli.eval("-o", "first.json", providers=["file://app.py"], defaultTest=HAS_OK, tests=tests)
    cli.write("mended", "")
    cli.write("calls.txt", "")
    assert cli.eval("--retry-errors").outcomes == ["pass", "fail", "pass"]
    assert (cli.folder / "calls.txt").read_text() == "flaky ok\n"
    assert cli.eval("--filter-failing", "latest").outputs == ["bad"]
    assert "has no error" in cli.eval("--filter-errors-only", "latest").err
    assert cli.eval("--filter-failing", "first.json").outputs == ["bad", "flaky ok"]
    assert cli.eval("--filter-failing-only", "first.json").outputs == ["bad"]
    assert cli.eval("--filter-errors-only", "first.json").outputs == ["flaky ok"]


def test_flags_alone_make_a_suite(cli):
    cli.write("a.txt", "A {{t}} {{u}}")
    cli.write("t.csv", "t,__expected\nx,contains: A\n")
    done = cli.eval("-p", "a.txt", "B {{t}}", "-r", "echo", "-t", "t.csv", "--var", "u=1=1", "--prompt-suffix", ".")
    assert (done.outputs, done.outcomes) == (["A x 1=1.", "B x."], ["pass", "fail"])


def test_a_provider_named_by_flag_keeps_the_suites_settings(cli):
    providers = ["echo", {"id": "echo", "label": "loud", "transform": "output + '!'"}]
    assert cli.eval("-r", "loud", providers=providers, tests=NUMBERED[:1]).outputs == ["0!"]


def test_existing_outputs_are_checked_as_they_are(cli):
    cli.write("outputs.json", '["ok {{ output }}\\n", "file://outputs.json", {"output": "", "tags": ["blank"]}]')
    cli.write("checks.yaml", HAS_OK["assert"])
    done = cli.eval("-a", "checks.yaml", "--model-outputs", "outputs.json")
    assert (done.outputs, done.outcomes) == (["ok {{ output }}\n", "file://outputs.json", ""], ["pass", "fail", "fail"])


def test_command_line_options_are_defaults_for_flags(cli):
    cli.write("keys.env", "WORD=from-file")
    defaults = {"repeat": 2, "filterFirstN": 1, "var": {"u": "u"}, "envPath": "keys.env", "write": False}
    cli.suite(prompts=["{{t}}{{u}} {{env.WORD}}"], tests=NUMBERED, commandLineOptions=defaults, tags={"team": "a"})
    assert cli.eval().outputs == ["0u from-file"] * 2
    assert cli("list", "--json").json == []
    assert cli.eval("--repeat", 1, "-n", 2, "--write", "--description", "named").outputs == [
        "0u from-file",
        "1u from-file",
    ]
    assert [run["description"] for run in cli("list", "--json").json] == ["named"]


def test_safe_mode_refuses_inline_javascript_but_not_files(cli):
    cli.write("check.js", "module.exports = () => true;")
    in_file = {"vars": {"t": "a"}, "assert": [{"type": "javascript", "value": "file://check.js"}]}
    assert cli.eval("--safe-mode", tests=[in_file]).code == 0
    done = cli.eval("--safe-mode", tests=[in_file | {"options": {"transform": "output"}}])
    assert (done.code, "--safe-mode does not run inline JavaScript" in done.err) == (1, True)


@pytest.mark.parametrize("flags", [["--share"], ["--remote"], ["--suggest-prompts", "2"]])
def test_hosted_features_are_refused_by_name(cli, flags):
    assert cli.eval("--no-share", tests=NUMBERED).code == 0
    done = cli.eval(*flags)
    assert (done.code, f"{flags[0]} is not supported" in done.err) == (1, True)


def test_watch_runs_again_after_a_change_and_survives_a_mistake(cli):
    output = cli.folder / "out.jsonl"
    cli.suite(tests="cases/*.yaml")
    cli.write("cases/a.yaml", "- vars: [")
    process = cli.spawn("eval", "--watch", "-o", output)
    try:
        assert b"not valid YAML" in process.stderr.readline()
        assert b"watching" in process.stderr.readline()
        cli.write("cases/a.yaml", "- vars: {t: mended}")
        wait_until(lambda: output.exists() and "mended" in output.read_text())
        cli.write("cases/b.yaml", "- vars: {t: added}")
        wait_until(lambda: "added" in output.read_text())
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
        assert process.returncode == 130
    finally:
        process.kill()


def test_a_cell_length_shows_outputs_in_the_matrix(cli):
    cli.suite(tests=[{"description": "d", "vars": {"t": "abcdefghijklmnop"}}])
    assert "abc" not in cli("eval").out
    assert "abcdefg…" in cli("eval", "--table-cell-max-length", 8).out
    done = cli.eval(
        tests=[{"description": "d", "vars": {"t": "abcdefghijklmnop"}}],
        commandLineOptions={"tableCellMaxLength": 5, "verbose": True},
    )
    assert ("abcd…" in done.out, "unchecked d on echo" in done.err) == (True, True)
