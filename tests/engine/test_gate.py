import pytest

OK = [{"type": "contains", "value": "ok"}]


def three_pass_one_fails(**last):
    return [{"vars": {"t": ["ok 1", "ok 2", "ok 3"]}, "assert": OK}, {"vars": {"t": "bad"}, "assert": OK, **last}]


@pytest.mark.parametrize(
    ("flags", "code"), [((), 100), (("--pass-rate", 75), 0), (("--pass-rate", 75.1), 100), (("--pass-rate", 0.75), 1)]
)
def test_pass_rate(cli, flags, code):
    assert cli.eval(*flags, tests=three_pass_one_fails()).code == code


def test_promptfoo_variables_set_the_rate_and_the_exit_code(cli, monkeypatch):
    monkeypatch.setenv("PROMPTFOO_FAILED_TEST_EXIT_CODE", "7")
    assert cli.eval(tests=three_pass_one_fails()).code == 7
    monkeypatch.setenv("PROMPTFOO_PASS_RATE_THRESHOLD", "75")
    assert cli.eval().code == 0


@pytest.mark.parametrize("mark", [{"description": "[mandatory] safe"}, {"metadata": {"mandatory": True}}])
def test_a_mandatory_failure_beats_any_pass_rate_and_is_listed_first(cli, mark):
    done = cli.eval("--pass-rate", 0, tests=[{"vars": {"t": "other"}, "assert": OK}, *three_pass_one_fails(**mark)])
    assert done.code == 100
    assert done.out.index("Mandatory failures") < done.out.index("\nFailures")
    assert done.out.splitlines()[-1].startswith("Gate failed: 1 mandatory result did not pass")


@pytest.mark.parametrize("test", [{}, {"assert": [OK[0] | {"weight": 0}]}, {"assert": OK, "threshold": 0}])
def test_a_case_that_nothing_decides_is_unchecked(cli, test):
    done = cli.eval(tests=[{"vars": {"t": "ok"}, "assert": OK}, {"vars": {"t": "bad"}, **test}])
    assert (done.code, done.outcomes, done.rows[1]["success"]) == (0, ["pass", "unchecked"], False)
    assert "1 passed, 0 failed, 0 errors of 1, 1 unchecked" in done.out


def test_repeats_do_not_narrow_the_interval_as_new_cases_would(cli):
    cli.suite(tests=three_pass_one_fails())
    once, repeated = (cli("eval", "--json", "--repeat", n).json["columns"][0]["pass_rate"] for n in (1, 5))
    assert repeated == pytest.approx(once)
