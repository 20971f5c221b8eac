"""Cases that come from traces and labels, and what happens when those traces are deleted."""

import json

from playwright.sync_api import expect
from support.labelling import import_traces, stored_labels
from support.spans import load


def cases(cli, reference="d"):
    return cli("dataset", "show", reference, "--json").json["cases"]


def chat(offer):
    said = [("system", "Be brief."), ("user", "Hello"), ("user", "Any bikes?"), ("assistant", offer), ("user", "Yes")]
    return {"messages": [{"role": role, "content": text} for role, text in said], "output": "Done."}


def test_a_follow_up_keeps_its_conversation_and_merges_only_with_the_same_one(cli):
    traces = load(cli, chat("A tandem?"), chat("A {{ cargo }} bike?"))
    added = cli("dataset", "add", "d", *(f"--trace={trace['trace_id']}" for trace in traces))
    assert "_conversation of 2 cases" in added.err
    prompt = "{% for turn in _conversation %}{{ turn.input }}|{{ turn.output }}|{% endfor %}{{ input }}"
    cli("dataset", "export", "d", "d.yaml")
    for tests in ("dataset://d", "file://d.yaml"):
        assert sorted(cli.eval(tests=tests, prompts=[prompt]).outputs) == [
            "Hello\nAny bikes?|A tandem?|Yes",
            "Hello\nAny bikes?|A {{ cargo }} bike?|Yes",
        ]


def test_a_labelled_cell_keeps_its_checks(cli):
    checks = [{"type": "contains", "value": "a"}]
    cli.eval(tests=[{"description": "first", "vars": {"t": "a"}, "assert": checks, "metadata": {"mandatory": True}}])
    cli("queue", "create", "q", "--run", "latest")
    cli("labels", "export", "s.csv", "--queue", "q")
    cli.write("s.csv", (cli.folder / "s.csv").read_text().replace('"a",""', '"a","fail"'))
    cli("labels", "import", "s.csv")
    assert list(stored_labels(cli).values()) == ["fail"]
    for name, source in (("d", "--queue=q"), ("e", "--labelled=overall")):
        # Its check passed the output that a person failed.
        assert "No check looks for the failure in 1 case" in cli("dataset", "add", name, source).err
        [case] = cases(cli, name)
        assert (case["description"], case["assert"], case["metadata"]["mandatory"]) == ("first", checks, True)
    cli("delete", "latest")
    assert "The run of 1 output was deleted" in cli("dataset", "add", "f", "--queue=q").err


def test_deleting_a_trace_names_its_copies_and_forget_erases_them(cli):
    ids = import_traces(cli, [("a plain question", "a"), ("Zebulon's question", "b"), ("a later question", "c")])
    for question in ("a plain question", "Zebulon's question", "a later question"):
        cli("dataset", "add", "d", "--trace", ids[question])
    private, first = ids["Zebulon's question"], cases(cli, "d@1")
    cli.eval(tests="dataset://d", prompts=["{{input}}"])
    run = cli("list", "--json").json[0]["id"]

    deleted = cli("traces", "delete", private, "--json")
    assert deleted.json == {"deleted": 1, "still_in_datasets": ["d@2", "d@3"]}
    assert f"passbar dataset forget {private}" in deleted.err
    assert "Zebulon" in json.dumps(cases(cli, "d@2"))

    assert "no dataset has a case" in cli("dataset", "forget", private, "typo", "--yes").err
    forgotten = cli("dataset", "forget", private, "--yes", "--json").json
    assert forgotten == {"deleted": ["d@2", "d@3"], "made": ["d@4"], "runs": [run]}
    assert [case["vars"]["input"] for case in cases(cli)] == ["a plain question", "a later question"]
    assert cases(cli, "d@1") == first
    assert "d@2 was deleted" in cli("dataset", "show", "d@2").err
    cli("delete", run)
    cli("traces", "compact")
    assert b"Zebulon" not in cli.stored_bytes()


def test_the_page_shows_an_imported_chat_and_names_its_copies_when_it_is_deleted(cli, page):
    [trace] = load(cli, chat("A tandem?"))
    cli("dataset", "add", "d", "--trace", trace["trace_id"])
    said = []
    page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.accept()))
    page.goto(f"/traces/{trace['trace_id']}")
    expect(page.locator(".turn", has_text="A tandem?")).to_have_count(1)
    with page.expect_navigation(url="**/traces"):
        page.get_by_role("button", name="Delete").click()
    assert "still in d@1" in said[-1]


def test_a_deleted_trace_is_pointed_out_and_forgotten_by_the_start_of_its_id(cli):
    ids = import_traces(cli, [("one", "a"), ("two", "b"), ("three", "c")])
    for question in ids:
        cli("dataset", "add", "d", "--trace", ids[question])
    cli("traces", "delete", ids["two"])
    assert f"passbar dataset forget {ids['two'][:12]}" in cli("dataset", "show", "d").err
    assert cli("dataset", "forget", ids["two"][:12], "--yes", "--json").json["made"] == ["d@4"]
    assert "forget" not in cli("dataset", "show", "d").err
    assert "d@1 to d@4" in cli("dataset", "diff", "d").out


def test_an_imported_trace_answers_to_the_id_that_its_file_gave_it(cli):
    cli("traces", "import", cli.write("t.jsonl", json.dumps({"trace_id": "chat-1", "input": "Hi", "output": "No."})))
    cli("labels", "set", "chat-1", "note", "Blunt.")
    start = cli("labels", "list", "--json").json[0]["subject"][:8]
    assert "has 1 example" in cli("labels", "group", "blunt", "chat-1", start).out
    cli("dataset", "add", "d", "--trace", "chat-1")
    assert cli("dataset", "export", "d", "-o", "d.jsonl").code == 0
    assert cli("dataset", "forget", "chat-1", "--yes", "--json").json["deleted"] == ["d@1"]


def test_an_unlabelled_queue_says_where_to_label(cli):
    import_traces(cli, [("one", "a")])
    cli("queue", "create", "q", "--traces")
    assert "none has a label yet. Label them under Queues" in cli("dataset", "add", "d", "--queue", "q").err


def test_added_cases_take_the_variable_that_the_dataset_has(cli):
    ids = import_traces(cli, [("first", "a"), ("second", "b")])
    cli("dataset", "add", "d", "--trace", ids["first"], "--input-name", "question")
    cli("dataset", "add", "d", "--trace", ids["second"])
    assert [case["vars"] for case in cases(cli, "d")] == [{"question": "first"}, {"question": "second"}]
