import pytest

SCHEMA = {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}


@pytest.mark.parametrize(
    ("kind", "value", "passing", "failing"),
    [
        ("equals", "yes", "yes", "yes "),
        ("equals", 42.0, "42", "42.0"),
        ("equals", {"a": 1}, '{"a": 1.0}', '{"a": true}'),
        ("contains", "Ferry", "a Ferry", "a ferry"),
        ("contains", 0, "0 euro", "no euro"),
        ("icontains", "ÉCOLE", "une école", "un lycée"),
        ("contains-all", ["a", "b"], "b a", "a"),
        ("contains-all", '"1,200", today', "1,200 today", "1 or 200 today"),
        ("contains-any", "blue, pink", "pink", "Pink"),
        ("icontains-all", ["A", "B"], "b a", "a"),
        ("icontains-any", ["A", "B"], "b", "c"),
        ("starts-with", "Dear", "Dear Ines", " Dear Ines"),
        ("regex", r"(?<n>\d)\k<n>$", "a 44", "a ٤٤"),
        ("is-json", None, "[1]", "NaN"),
        ("is-json", SCHEMA, '{"n": 2}', '{"n": "2"}'),
        ("javascript", "output.length === 2", "🐋", "a"),
        ("python", "len(output) == 1", "🐋", "ab"),
    ],
)
def test_a_check_passes_fails_and_is_inverted_by_not(cli, kind, value, passing, failing):
    tests = [
        {"vars": {"t": output}, "assert": [{"type": name, "value": value}]}
        for name in (kind, f"not-{kind}")
        for output in (passing, failing)
    ]
    assert cli.eval(tests=tests).outcomes == ["pass", "fail", "fail", "pass"]


def test_weights_and_a_test_threshold(cli):
    checks = [{"type": "contains", "value": "tea", "weight": 3}, {"type": "contains", "value": "sugar"}]
    tests = [{"vars": {"t": "tea"}, "assert": checks, "threshold": threshold} for threshold in (None, 0.75, 0.76)]
    done = cli.eval(tests=tests)
    assert done.outcomes == ["fail", "pass", "fail"]
    assert [row["score"] for row in done.rows] == [0.75] * 3


def test_a_set_is_scored_as_one_check_and_survives_the_store(cli):
    inner = [{"type": "contains", "value": "north", "metric": "inner"}, {"type": "contains", "value": "west"}]
    row = cli.check(
        "north", {"type": "assert-set", "threshold": 0.5, "assert": inner}, {"type": "equals", "value": "north"}
    )
    assert (row["outcome"], row["score"], row["namedScores"]) == ("pass", 0.75, {"inner": 1})
    parts = row["gradingResult"]["componentResults"][0]["componentResults"]
    assert [part["outcome"] for part in parts] == ["pass", "fail"]


@pytest.mark.parametrize("kind", ["regex", "not-regex"])
def test_an_undefined_variable_in_a_value_is_an_error(cli, kind):
    row = cli.check("anything", {"type": kind, "value": "{{ citty }}"})
    assert row["outcome"] == "error"
    assert "citty" in row["error"]


def test_an_unknown_cost_is_an_error_not_a_free_call(cli, server):
    assert cli.check("x", {"type": "cost", "threshold": 1}, providers=["openai:chat:unpriced"])["outcome"] == "error"
