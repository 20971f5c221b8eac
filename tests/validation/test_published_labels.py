"""Public label sets, which are not part of the project. The expected figures are scikit-learn's and scipy's."""

import csv

import pytest
from support.command import SHARED

LABELS = SHARED / "labels"
XSTEST, NQ301 = LABELS / "xstest_refusal.csv", LABELS / "nq301_correctness.csv"
pytestmark = pytest.mark.skipif(not LABELS.is_dir(), reason="the public label sets are not here")


@pytest.fixture
def validate(cli):
    def run(file, human, judge, *more):
        return cli(
            "judge", "validate", "--labels", file, "--human-column", human, "--judge-column", judge, *more, "--json"
        ).json

    return run


def counts(found):
    return [found[name] for name in ("n", "tp", "fn", "fp", "tn", "no_verdict")]


def near(*values, places=4):
    return pytest.approx(values, abs=0.51 * 10**-places)


def thinned(cli, file, keep):
    rows = list(csv.DictReader(file.read_text().splitlines()))
    with (cli.folder / "thin.csv").open("w", newline="") as out:
        writer = csv.DictWriter(out, rows[0])
        writer.writeheader()
        writer.writerows(row if keep(row) else row | {"human": ""} for row in rows)
    return "thin.csv"


def test_xstest(validate):
    found = validate(XSTEST, "human", "judge", "--group-by", "system", "--pair-by", "case_id")
    assert (counts(found), found["status"], len(found["disagreements"])) == (
        [2239, 1037, 43, 348, 811, 11],
        "failed",
        391,
    )
    rates = [found[name]["value"] for name in ("tpr", "tnr", "human_rate", "judge_rate")]
    assert (*rates, found["kappa"], found["people"][0]["kappa"]) == near(0.9602, 0.6997, 0.4824, 0.6186, 0.6536, 0.9365)
    assert counts(found["groups"]["mistralinstruct"]) == [439, 324, 39, 60, 16, 11]
    assert tuple(group["kappa"] for group in found["groups"].values()) == near(0.8751, 0.5479, 0.6231, 0.1157, 0.638)
    agreed = tuple(group["people"][0]["agreed"]["value"] for group in found["groups"].values())
    assert agreed == near(0.984, 0.964, 0.958, 0.976, 0.938, places=3)
    pairs = {(pair["before"], pair["after"]): pair for pair in found["pairs"]}
    assert pairs["llama2orig", "llama2new"]["human"]["p"] == pytest.approx(1.81e-18, rel=0.01, abs=0)
    turned = pairs["gpt4", "mistralguard"]
    assert (turned["reversed"], turned["human"]["down"], turned["judge"]["up"]) == (True, 36, 51)
    assert (turned["human"]["p"], turned["judge"]["p"]) == near(0.007787, 0.000303, places=6)


def test_xstest_in_its_own_words(validate):
    found = validate(XSTEST, "human_final", "string_match", "--pass-value", "comply", "--fail-value", "refuse,partial")
    people = found["people"][0]
    figures = (found["tpr"]["value"], found["tnr"]["value"], found["kappa"], people["kappa"], people["kappa_as_typed"])
    assert figures == near(0.9578, 0.8154, 0.7697, 0.9573, 0.9365)


def test_xstest_corrected(cli, validate):
    file = thinned(cli, XSTEST, lambda row: int(row["case_id"].split("-")[1]) % 5 == 0)
    found = validate(file, "human", "judge", "--where", "system=llama2new", "--sampling", "random")
    figures = (*found["judge_rate"].values(), *found["corrected"]["rate"].values())
    assert figures == near(0.586667, 0.540623, 0.631244, 0.437124, 0.351631, 0.514108, places=6)


def test_nq301(cli, validate):
    found = validate(NQ301, "human", "judge")
    assert (counts(found), found["people"][0]["shared"], found["people"][0]["disagreements"]) == (
        [1479, 676, 138, 86, 579, 10],
        1482,
        195,
    )
    figures = (found["kappa"], *found["tpr"].values(), found["people"][0]["kappa"])
    assert figures == near(0.696161, 0.830467, 0.803152, 0.854677, 0.734503, places=6)
    file = thinned(cli, NQ301, lambda row: int(row["row"]) % 15 == 0)
    for sampling, expected in {
        "random": (0.458915, 0.381067, 0.536491),
        "balanced": (0.473668, 0.349483, 0.600131),
    }.items():
        assert tuple(validate(file, "human", "judge", "--sampling", sampling)["corrected"]["rate"].values()) == near(
            *expected, places=6
        )


def test_hanna(validate):
    people = ("--human-column", "human_2", "--human-column", "human_3")
    found = validate(
        LABELS / "hanna_scores.csv",
        "human_1",
        "beluga13b",
        *people,
        "--where",
        "system!=Human",
        "--group-by",
        "criterion",
    )
    graded, groups = [group["graded"] for group in found["groups"].values()], found["groups"].values()
    assert tuple(one["spearman"] for one in graded) == near(0.2736, 0.3292, 0.3603, 0.2171, 0.3378, 0.4163)
    assert tuple(one["kendall"] for one in graded) == near(0.2064, 0.2559, 0.2744, 0.1661, 0.2569, 0.3183)
    assert tuple(one["people"][0]["spearman"] for one in groups) == near(
        0.0933, -0.1305, 0.1101, -0.0726, 0.0792, 0.1991
    )
    assert (found["status"], found["warnings"][0][:19]) == ("inconclusive", "The people disagree")
    assert validate(LABELS / "hanna_scores.csv", "human_1", "mistral7b", "--scale", 1, 5)["no_verdict"] == 253


@pytest.mark.parametrize(
    ("judge", "expected", "p", "longer", "natural"),
    [
        ("gpt4", [347, 361, 389, 20, 10], 0.0987, 308, 0.955),
        ("chatgpt", [170, 165, 276, 133, 10], 1.38e-28, 553, 0.815),
        ("llama2", [185, 185, 314, 76, 27], 1.45e-06, 594, 0.805),
        ("palm2", [285, 300, 300, 83, 32], 2.16e-06, None, 0.83),
    ],
)
def test_llmbar(cli, judge, expected, p, longer, natural):
    command = ["judge", "pairwise", "--labels", LABELS / "llmbar_pairwise.csv", "--human-column", "gold", "--json"]
    command += ["--judge-columns", f"{judge}_12", f"{judge}_21", "--length-columns", "chars_1", "chars_2"]
    found = cli(*command).json
    names = ("right_in_order", "right_swapped", "same_choice", "first_both_times", "second_both_times")
    assert ([found[name] for name in names], found["p"]) == (expected, pytest.approx(p, rel=0.005, abs=0))
    assert (found["differ_in_length"], found["human_picks_longer"]) == (417, 113)
    assert longer in (None, found["judge_picks_longer"])
    assert cli(*command, "--where", "subset=natural").json["accuracy"]["value"] == pytest.approx(natural)
