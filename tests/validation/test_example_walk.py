"""From labels to a validated judge to a corrected rate, on the bike-hire example."""

import csv
import json
import shlex

import pytest

from passbar.store.database import Store
from passbar.store.runs import find_run
from passbar.validation.correction import correct_run
from passbar.validation.inventory import inventory
from passbar.validation.uses import uses_of

GATED = ("eval", "--pass-rate", 50, "--require-validated-judges")


def edit(cli, name, old, new):
    path = cli.folder / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def judge_lines(done):
    return [line for line in done.out.splitlines() if line.startswith("Judge ")]


def test_labels_validate_a_judge_until_its_rubric_is_edited(cli, example):
    assert judge_lines(example) == ['Judge "answers" was never validated. See `passbar judge validate answers`.']
    assert (example.code, cli(*GATED).code) == (0, 100)
    found = cli("judge", "validate", "--json").json
    assert ([found[name] for name in ("tp", "fn", "fp", "tn")], found["status"]) == ([40, 1, 4, 25], "validated")
    assert found["disagreements"][0]["reason"] and found["disagreements"][0]["output"]
    done = cli(*GATED)
    [line] = judge_lines(done)
    assert (done.code, "is validated: TPR 98%" in line, "judged 57%, corrected 54%" in line) == (0, True, True), line
    [rate] = cli("judge", "correct", "--json").json["rates"]
    assert (rate["corrected"]["method"], rate["corrected"]["labels"]) == ("stratified Wilson", 70)

    edit(cli, "passbar.yaml", "what they asked for", "all that they asked for")
    done = cli(*GATED)
    assert (done.code, "is stale: its rubric changed" in judge_lines(done)[0]) == (100, True)
    assert 'Gate failed: the judge "answers" is stale' in done.out
    assert [(one["state"], one["superseded"]) for one in cli("judge", "list", "--json").json] == [
        ("stale", False),
        ("validated", True),
    ]
    cli("judge", "validate")
    assert cli(*GATED).code == 0


def test_another_served_model_makes_it_stale(cli, example):
    cli("judge", "validate")
    edit(cli, "judge.py", "subjects-1", "subjects-2")
    [mark] = cli(*GATED, "--json").json["judges"]
    assert (mark["state"], mark["reason"]) == (
        "stale",
        "its served model changed from tidewheel-subjects-1 to tidewheel-subjects-2",
    )


def test_editing_a_judge_that_is_a_script_makes_it_stale(cli, example):
    cli("judge", "validate")
    edit(cli, "judge.py", "helmet|", "")
    assert "is stale: its script changed" in judge_lines(cli(*GATED))[0]


@pytest.mark.parametrize("ending", ["json", "jsonl", "yaml", "csv", "xml", "md", "txt", "html"])
def test_exports_carry_the_state_even_of_a_run_that_is_not_kept(cli, example, ending):
    cli("judge", "validate")
    assert cli(*GATED, "--no-write", "-o", f"out.{ending}").code == 0
    written = (cli.folder / f"out.{ending}").read_text()
    assert ("validated" in written, "never validated" in written) == (True, False)


def test_a_changed_system_borrows_the_calibration_and_says_so(cli, example):
    cli("judge", "validate")
    edit(cli, "prompt.txt", "$6", "$7")
    assert "by a borrowed calibration" in judge_lines(cli("eval"))[0]
    [rate] = cli("judge", "correct", "--json").json["rates"]
    assert "rests on the verdicts of 1 judge." in cli("compare").out
    assert (rate["corrected"]["method"], rate["corrected"]["borrowed"]) == ("adjusted Rogan-Gladen", True)


def test_the_narrowing_queue_narrows_the_interval(cli, example):
    def label(size):
        made = cli("judge", "queue", "-n", size, "--seed", 3, "--json").json
        cli("labels", "export", "more.csv", "--queue", made["name"])
        with (cli.folder / "more.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [
                {"id": row["id"], "answers": int("not know" not in row["output"] and "?" in row["input"])}
                for row in csv.DictReader(file)
            ]
        cli.write("more.csv", "id,answers\n" + "".join(f"{row['id']},{row['answers']}\n" for row in rows))
        cli("labels", "import", "more.csv")
        return made, cli("judge", "correct", "--json").json["rates"][0]["corrected"]

    made, corrected = label(20)
    assert (made["size"], made["width_after"] < made["width_now"], corrected["labels"]) == (20, True, 90)
    assert cli("judge", "validate", "--json").json["sampling"] == "by-verdict"
    assert label(50)[1]["method"] == "human labels"
    assert "already labelled" in cli("judge", "queue").err


def test_hand_picked_labels_correct_nothing(cli, example):
    cli("queue", "delete", "first", "--yes")
    assert cli("judge", "validate", "--json").json["sampling"] == "hand-picked"
    corrected = cli("judge", "correct", "--json").json["rates"][0]["corrected"]
    assert (corrected["rate"], "hand-picked" in corrected["note"]) == (None, True)


def test_the_page_leads_to_disagreements_and_relabels_in_place(cli, example, page):
    page.goto("/judges")
    page.get_by_text("Never validated").click()
    page.get_by_text("Nobody has checked this judge").wait_for()
    cli("judge", "validate")
    page.goto("/runs/latest")
    page.get_by_text("answers: validated").click()
    page.locator("[data-cell=fp]").click()
    page.wait_for_url("**show=fp")
    page.wait_for_load_state()
    assert page.locator("article").count() == 4
    assert "both about" in page.locator("article").first.inner_text()
    # The example's labeller failed it, so one more pass is a tie, which is left out.
    page.locator("article").first.get_by_role("button", name="Pass").click()
    page.locator("[data-cell=fp] b", has_text="3").wait_for()
    assert "1 label changed after the judge's verdict was seen" in page.locator("#agreement").inner_text()
    page.keyboard.press("f")
    page.locator("[data-cell=fp] b", has_text="4").wait_for()
    assert len(json.loads(cli("labels", "list", "--criterion", "answers", "--json").out)) == 71


def test_an_exported_sheet_gives_the_suites_only_variable(cli, example):
    found = cli("judge", "validate", "--labels", "labels.csv", "--human-column", "answers", "--json").json
    assert [found[name] for name in ("tp", "fn", "fp", "tn")] == [40, 1, 4, 25]


def test_a_new_label_moves_the_corrected_rate_of_a_run_that_was_already_read(cli, example):
    with Store.open() as store:
        run = find_run(store, "latest")
        [use] = uses_of(store, run)
        [before] = correct_run(store, store, run, use, None)
        for label in [one for one in cli("labels", "list", "--json").json if one["answer"] == "pass"][:5]:
            cli("labels", "set", label["subject"], "answers", "fail", "--as", label["person"])
        [after] = correct_run(store, store, run, use, None)
    assert after.judged == before.judged and after.corrected.rate.value < before.corrected.rate.value


def test_the_command_that_a_judges_page_offers_finds_its_suite(cli, example):
    (cli.folder / "passbar.yaml").rename(cli.folder / "my suite.yaml")
    cli("eval", "-c", "my suite.yaml")
    with Store.open() as store:
        [entry] = inventory(store)
    assert cli(*shlex.split(entry.validate_command)[1:], "--json").json["status"] == "validated"
