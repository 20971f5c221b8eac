import pytest

from passbar.core import limits


@pytest.mark.parametrize(
    ("kind", "code", "outcome"),
    [
        ("javascript", "return output === 'a'", "pass"),
        ("javascript", "const n = output.length; n === 1", "pass"),
        ("javascript", "const n = await Promise.resolve(1);\nreturn n === 1", "pass"),
        ("javascript", "context.vars.t === output && context.prompt === 'a'", "pass"),
        ("javascript", "({pass: false, score: 0.9, reason: 'no'})", "fail"),
        ("javascript", "JSON.parse(output).ok", "fail"),
        ("not-javascript", "JSON.parse(output).ok", "fail"),
        ("javascript", "outptu.length > 0", "error"),
        ("not-javascript", "outptu.length > 0", "error"),
        ("javascript", "50", "error"),
        ("javascript", "'maybe'", "error"),
        ("python", "output == 'a'\n", "pass"),
        ("python", "import re\nreturn bool(re.match('a', output))", "pass"),
        ("python", "print('noise') or True", "pass"),
        ("python", "json.loads(output)", "fail"),
        ("python", "import not_installed\nreturn True", "error"),
        ("not-python", "undefined_name", "error"),
        ("python", "None", "error"),
    ],
)
def test_a_broken_script_is_an_error_and_a_bad_output_a_failure(cli, kind, code, outcome):
    assert cli.check("a", {"type": kind, "value": code})["outcome"] == outcome


def test_a_result_object_honours_the_threshold(cli):
    check = {"type": "javascript", "value": "({pass: true, score: 0.6})", "threshold": 0.7}
    assert cli.check("a", check)["outcome"] == "fail"


def test_javascript_needs_no_node(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert cli.check("a\0b", {"type": "javascript", "value": "output.length === 3"})["outcome"] == "pass"


def test_endless_javascript_costs_one_cell(cli, monkeypatch):
    from passbar.scripting import javascript

    monkeypatch.setattr(limits, "INLINE_JAVASCRIPT_SECONDS", 0.2)
    monkeypatch.setattr(javascript, "_per_thread", type(javascript._per_thread)())
    check = {"type": "javascript", "value": "while (output === 'loop') {}\nreturn true"}
    done = cli.eval(tests=[{"vars": {"t": ["loop", "fine"]}, "assert": [check]}])
    assert done.outcomes == ["error", "pass"]


def test_a_crashing_python_check_costs_one_cell(cli):
    cli.write("checks/words.py", "STOP = 'crash'\n")
    cli.write(
        "checks/main.py",
        "import os\nfrom words import STOP\ndef get_assert(output, context):\n"
        "    return os._exit(3) if output == STOP else True\n",
    )
    done = cli.eval(
        tests=[{"vars": {"t": ["a", "crash", "b"]}, "assert": [{"type": "python", "value": "file://checks/main.py"}]}]
    )
    assert done.outcomes == ["pass", "error", "pass"]
    assert "code 3" in done.reasons[1]


def test_printing_is_harmless_in_any_locale(cli, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert cli.check("✓ Ωmega", {"type": "python", "value": "print(output) or True"})["outcome"] == "pass"
