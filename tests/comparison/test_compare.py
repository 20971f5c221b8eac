import pytest
from support.changing import OK, case, changes, run_app
from support.fake_server import PASSING_VERDICT


def compare(cli, *more):
    return cli("compare", "previous", "latest", "--json", *more)


def test_every_kind_of_change_survives_reordering(cli):
    run_app(
        cli, ["same", "breaks", "heals", "gone", "eased", "dies", "revives"], heals="no", eased="no", revives="error"
    )
    eased = case("eased") | {"assert": [{"type": "contains", "value": "no"}]}
    run_app(cli, ["new", "revives", "dies", eased, "heals", "breaks", "same"], breaks="bad", eased="no", dies="error")
    done = compare(cli)
    assert (done.code, done.json["unchanged"]) == (100, 1)
    assert changes(done) == {
        "regressed": ["breaks"], "fixed": ["heals"], "added": ["new"], "removed": ["gone"],
        "edited": ["eased"], "errored": ["dies"], "recovered": ["revives"],
    }  # fmt: skip
    [broke] = done.json["regressed"]
    assert (broke["column"], broke["before"]["output"], broke["after"]["output"]) == ("file://app.py", "ok", "bad")
    assert [(one["check"], one["before"], one["after"]) for one in broke["checks"]] == [
        ("contains: ok", "pass", "fail")
    ]
    assert done.json["columns"][0]["test"]["cases"] == 3
    assert "too few cases to tell" in cli("compare").out


def test_a_new_error_is_no_regression_but_is_no_success_either(cli):
    run_app(cli, ["a"])
    run_app(cli, ["a"], a="error")
    assert (compare(cli).code, changes(compare(cli))) == (100, {"errored": ["a"]})


@pytest.mark.parametrize("twin", [{"vars": {"t": "other"}}, {"assert": OK * 2}, {}])
def test_a_case_that_shares_a_description_leaves_the_first_one_matched(cli, twin):
    run_app(cli, ["a"])
    run_app(cli, [case("a") | twin, "a"], a="bad")
    assert changes(compare(cli)) == {"regressed": ["a"], "added": ["a"]}
    assert changes(cli("compare", "latest", "previous", "--json")) == {"fixed": ["a"], "removed": ["a"]}


def test_tags_and_the_order_of_checks_are_no_edit_and_inputs_are(cli):
    two = [*OK, {"type": "not-contains", "value": "x"}]
    run_app(cli, [case("a") | {"assert": two}, "b", "c"])
    marked = case("c") | {"description": "[mandatory] c"}
    run_app(cli, [case("a", metadata={"x": 1}) | {"assert": two[::-1]}, case("b", vars={"t": "z"}), marked])
    assert (changes(compare(cli)), compare(cli).json["edited"][0]["edits"]) == ({"edited": ["b"]}, ["inputs"])


def test_a_check_added_everywhere_does_not_hide_a_regression(cli):
    run_app(cli, ["a", "b"])
    stricter = [case(name) | {"assert": [*OK, {"type": "contains", "value": "!"}]} for name in "ab"]
    run_app(cli, stricter, a="bad!")
    assert changes(compare(cli)) == {"regressed": ["a"], "edited": ["b"]}


def test_another_judge_is_an_edit(cli, server):
    server.script(PASSING_VERDICT)
    for judge in ("openai:chat:strict", "openai:chat:kind"):
        cli.eval(tests=[case("a") | {"assert": [{"type": "llm-rubric", "value": "Fine.", "provider": judge}]}])
    done = compare(cli)
    assert changes(done) == {"edited": ["a"]}
    assert done.json["setup"] == ["Judge: openai:chat:strict → openai:chat:kind, in 1 case."]


def test_equal_columns_pair_first_and_a_swapped_model_is_named(cli, server):
    server.script("ok")
    server.script("bad", model="new")
    cli.eval(providers=["openai:chat:old", "openai:chat:kept"], tests=[case("a")])
    cli.eval(providers=["openai:chat:kept", "openai:chat:new"], prompts=["Be brief.\n{{t}}"], tests=[case("a")])
    done = compare(cli).json
    assert [one["column"] for one in done["regressed"]] == ["openai:chat:new"]
    assert [pair["paired_with"] for pair in done["columns"]] == ["openai:chat:kept", "openai:chat:old"]
    assert {note.split()[0] for note in done["setup"]} == {"Prompt", "Model:", "Columns:"}
    assert "now: Be brief." in cli("compare").out


def test_reordered_prompts_and_new_columns(cli):
    cli.eval(prompts=["ok {{t}}", "no {{t}}"], tests=[case("a")])
    cli.eval(prompts=["so {{t}}", "no {{t}}", "ok {{t}}"], tests=[case("a")])
    done = compare(cli)
    assert (done.code, changes(done), done.json["added"][0]["column"]) == (0, {"added": ["a"]}, "echo · prompt 1")


def test_two_columns_of_one_run(cli):
    cli.eval(prompts=["ok {{t}}", "{{t}}"], tests=[case(f"n{n}") for n in range(8)] + [case("ok")])
    done = cli("compare", "--columns", 1, "prompt 2", "--json")
    assert (done.code, len(done.json["regressed"]), done.json["columns"][0]["verdict"]) == (100, 8, "worse")
    assert "Its columns are 1 (echo · prompt 1)" in cli("compare", "--columns", 1, 3).err


def test_repeats_tell_flaky_from_regressed(cli):
    names, mixed = ["slips", "wobbles", "sinks", "stirs", "settles"], ["ok", "no", "ok", "ok"]
    first = run_app(cli, names, "--repeat", 4, wobbles=mixed, sinks=mixed, stirs="no", settles=mixed)
    assert "3/4 wobbles" in first.out.partition("Flaky")[2]
    run_app(cli, names, "--repeat", 4, slips=mixed, wobbles=["ok", "no"], sinks="no", stirs=mixed)
    assert changes(compare(cli)) == {
        "regressed": ["slips", "sinks"],
        "fixed": ["settles"],
        "flaky": ["wobbles", "stirs"],
    }


def test_files_are_runs_and_are_not_stored(cli):
    run_app(cli, ["a"], "-o", "one.jsonl")
    run_app(cli, ["a"], "-o", "two.json", a="bad")
    cli("delete", "all", "--yes")
    assert changes(cli("compare", "one.jsonl", "two.json", "--json")) == {"regressed": ["a"]}
    assert cli("show", "two.json", "--json").json["results"][0]["response"]["output"] == "bad"
    assert cli("list", "--json").json == []
    assert 'Did you mean "two.json"?' in cli("compare", "one.jsonl", "twoo.json").err


def test_eval_ends_with_what_changed_since_the_previous_run(cli):
    assert "Since" not in run_app(cli, ["a", "b"]).out
    assert "no result changed" in run_app(cli, ["a", "b"]).out
    for tests in (["a", "b"], ["b", "new", "a"]):
        run_app(cli, ["a", "b"])
        *_, since = run_app(cli, tests, b="bad").out.partition("Since run")
        assert "regressed ✗ b  pass → fail" in since
        assert since.splitlines()[-1].startswith("Gate failed")


def test_each_change_in_a_wide_run_shows_its_own_output(cli):
    providers = [{"id": "echo", "label": f"model {number}"} for number in range(3)]
    for word in ("ok", "no"):
        tests = [
            {"description": str(row), "vars": {"t": f"{'long ' * 60}{word}{row}"}, "providers": [f"model {2 - row}"]}
            for row in range(3)
        ]
        cli.eval(providers=providers, tests=tests, defaultTest={"assert": [{"type": "contains", "value": "ok"}]})
    edited = cli("compare", "--json").json["edited"]
    assert [(one["column"], one["after"]["output"][-3:]) for one in edited] == [
        ("model 2", "no0"), ("model 1", "no1"), ("model 0", "no2"),
    ]  # fmt: skip
    assert "long ok0" in cli("compare").out


def test_of_many_columns_only_those_that_moved_get_a_sentence(cli):
    tests = [{"vars": {"t": [f"ok {row}" for row in range(12)]}, "assert": [{"type": "contains", "value": "ok"}]}]
    providers = [{"id": "echo", "label": f"model {number}"} for number in range(9)]
    cli.eval(providers=providers, tests=tests)
    providers[4]["transform"] = "'no'"
    cli.eval(providers=providers, tests=tests)
    for shown in (cli("compare", "-o", "c.md").out, (cli.folder / "c.md").read_text(encoding="utf-8")):
        assert ("model 4: 12 worse" in shown, "model 3: " in shown) == (True, False)
        assert "Of 8 other columns: no change in 8." in shown
