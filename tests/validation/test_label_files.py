import json
import random

import pytest

from passbar import judges

T = [("1", "1")] * 66 + [("1", "0")] * 4 + [("0", "1")] * 9 + [("0", "0")] * 21
UNLABELLED = [("", "1")] * 702 + [("", "0")] * 198


@pytest.fixture
def validate(cli):
    def run(rows, *more, header="human,judge"):
        cli.write("labels.csv", "\n".join([header, *(",".join(map(str, row)) for row in rows)]))
        return cli(
            "judge", "validate", "--labels", "labels.csv", "--human-column", "human", "--judge-column", "judge", *more
        )

    return run


def counts(done):
    return [done.json[name] for name in ("n", "tp", "fn", "fp", "tn", "no_verdict")]


@pytest.mark.parametrize("seed", range(5))
def test_any_spelling_gives_the_same_counts(validate, seed):
    draw = random.Random(seed)
    words = {
        "1": ["Pass", " yes ", "TRUE", "1", "1.0", "Correct", "PASS."],
        "0": ["FAIL", "No", "false", "0", "0.00", "❌"],
    }
    rows = [[draw.choice(words[cell]) for cell in row] for row in T] + [("pass", "timeout"), ("fail", ""), ("n/a", "1")]
    done = validate(draw.sample(rows, len(rows)), "--json", header="Human , JUDGE")
    assert (counts(done), done.json["unlabelled"], done.json["kappa"]) == ([100, 66, 4, 9, 21, 2], 1, 0.675)
    assert '"timeout"' in done.json["warnings"][0]


def test_json_lines_and_the_python_api(cli):
    rows = [{"human": human == "1", "judge": int(judge), "reason": "Why"} for human, judge in T]
    rows += [{"human": "pass"}, {"human": "fail", "judge": float("nan")}]
    cli.write("labels.jsonl", "\n".join(map(json.dumps, rows)))
    result = judges.validate(labels="labels.jsonl", human_column="human", judge_column="judge")
    found = result.validation.findings
    assert (found.confusion, found.no_verdict) == (judges.Confusion(66, 4, 9, 21), 2)
    assert [(item.row, item.reason) for item in result.as_dict()["disagreements"]] == [
        (n, "Why") for n in range(67, 80)
    ]


@pytest.mark.parametrize(
    ("rows", "more", "message"),
    [
        ([*T, ("maybe", "1")], [], 'row 102 has "maybe" under "human"'),
        ([*T, ("2", "1")], [], 'row 102 has "2" under "human"'),
        ([("1", "comply")], [], "--pass-value"),
        ([("", "1")], [], 'no label under "human"'),
        ([], [], "has no rows"),
        (T, ["--group-by", "judg"], 'Did you mean "judge"'),
        (T, ["--where", "human=7"], "no row of labels.csv has human=7"),
    ],
)
def test_mistakes_are_named(validate, rows, more, message):
    done = validate(rows, *more)
    assert (done.code, message in done.err) == (1, True), done.err


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [("random", 0.71944), ("by-verdict", 0.71944), ("balanced", 0.746667), ("hand-picked", None), ("unknown", None)],
)
def test_the_estimator_follows_from_the_sampling(validate, sampling, expected):
    rate = validate(T + UNLABELLED, "--sampling", sampling, "--json").json["corrected"]["rate"]
    assert (rate and round(rate["value"], 6)) == expected


def test_labels_drawn_by_verdict_do_not_flatter_the_judge(validate):
    rows = [(1, 1)] * 45 + [(0, 1)] * 5 + [(0, 0)] * 50 + [("", 1)] * 850 + [("", 0)] * 50
    found = validate(rows, "--sampling", "by-verdict", "--json").json
    assert (found["tnr"]["value"], found["status"]) == (pytest.approx(100 / 190), "failed")


def test_too_few_failures_come_first(validate):
    rows = [(1, 1)] * 45 + [(0, 0)] * 5
    lines = validate(rows).out.splitlines()
    assert lines[0].startswith("warning: Too few failures") and "15 more, which is about 150 more labels" in lines[0]
    assert lines[-1] == "Inconclusive: there are too few labels to tell."


def test_silence_does_not_validate_a_judge(validate):
    found = validate([(1, 1)] * 30 + [(0, 0)] * 30 + [(0, "")] * 30, "--json").json
    assert (found["tnr"]["value"], found["status"]) == (1, "inconclusive")


def test_people_who_disagree_are_blamed_before_the_judge(validate):
    rows = [(*row, row[0], number % 2) for number, row in enumerate(T)]
    found = validate(rows, "--json", header="human,judge,human_1,human_2").json
    assert (found["status"], found["warnings"][0][:19]) == ("inconclusive", "The people disagree")


def test_scores_get_a_cutoff_that_validates_only_once_it_is_fixed(validate):
    rows = [(int(n >= 60), n / 100) for n in range(100)] + [(1, 7)]
    found = validate(rows, "--scale", 0, 1, "--json").json
    assert (found["graded"]["suggested_cutoff"], found["no_verdict"], found["status"]) == (0.6, 1, "inconclusive")
    assert validate(rows, "--judge-threshold", 0.6, "--json").json["status"] == "validated"


def test_errors_by_length(validate):
    rows = [(0, int(length >= 60), length) for length in range(90)] + [(1, 1, 5)] * 40
    found = validate(rows, "--json", header="human,judge,length").json
    assert [band["wrong"]["value"] for band in found["lengths"]] == [0, 0, 0, 1]
    assert "passes bad outputs 0% of the time when they are short, and 100%" in found["biases"][0]


def test_splits_are_stable_and_reuse_of_test_is_shown(validate):
    def rows_in(split, count):
        rows = [(f"case {n}", 1, 0) for n in range(count)]
        return validate(rows, "--split", split, "--json", header="id,human,judge").json

    parts = [{item["row"] for item in rows_in(split, 100)["disagreements"]} for split in ("train", "dev", "test")]
    assert sorted(row for part in parts for row in part) == list(range(2, 102))
    again = rows_in("test", 200)
    assert ({item["row"] for item in again["disagreements"] if item["row"] < 102}, again["earlier_tests"]) == (
        parts[2],
        1,
    )


def test_a_spreadsheets_totals_and_decimal_commas(cli):
    cli.write("l.csv", "case;human;score\na;pass;1,5\nb;pass;1,125\nc;fail;0,5\nTotal;3;3,125\n")
    done = cli("judge", "validate", "--labels", "l.csv", "--judge-column", "score", "--judge-threshold", 1, "--json")
    assert (counts(done), done.json["unlabelled"]) == ([3, 2, 0, 0, 1, 0], 0)
