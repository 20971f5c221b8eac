import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.labelling import import_traces

from passbar.datasets.case import DatasetCase
from passbar.datasets.versions import load_dataset, save_cases


def cases(cli, reference="d"):
    return cli("dataset", "show", reference, "--json").json["cases"]


def load(cli, name, content, *options):
    done = cli("dataset", "import", "d", cli.write(name, content), "--json", *options)
    assert done.code == 0, done.err
    return done.json


def test_cells_reach_the_prompt_as_they_were_typed(cli):
    typed = ["0042", "NA", "None", "1.10", "file://secret.txt", "{{ env.HOME }}"]
    load(cli, "c.csv", "\n".join(["t", *typed]))
    assert [case["vars"]["t"] for case in cases(cli)] == typed
    assert cli.eval(tests="dataset://d@1").outputs == typed


def test_an_old_version_never_changes(cli):
    load(cli, "c.csv", "t,__expected\na,a\nb,b\nc,c\n")
    first = cli("dataset", "show", "d@1", "--json").out
    second = load(cli, "c.csv", "T,__expected\na,a\nb,x\nd,d\n")
    assert [second[key] for key in ("version", "added", "changed", "removed")] == [2, 1, 1, 1]
    load(cli, "other.jsonl", '{"t": "a", "expected_output": "z"}')
    cli("dataset", "remove", "d", DatasetCase({"t": "a"}).key[:8])
    load(cli, "other.jsonl", '{"t": "e"}', "--replace")
    assert "never changes" in cli("dataset", "remove", "d@1", "0").err
    assert [version["size"] for version in cli("dataset", "history", "d", "--json").json] == [1, 2, 3, 3, 3]
    assert cli("dataset", "show", "d@1", "--json").out == first

    diff = cli("dataset", "diff", "d@1", "d@2", "--json").json
    assert [diff["added"][0]["vars"], diff["changed"][0]["after"]["vars"], diff["removed"][0]["vars"]] == [
        {"t": "d"}, {"t": "b"}, {"t": "c"},
    ]  # fmt: skip


def test_deleting_a_dataset_spares_shared_cases_and_retires_its_numbers(cli):
    load(cli, "c.csv", "t\na\n")
    cli("dataset", "import", "other", "c.csv")
    assert cli("dataset", "delete", "d", "--yes").code == 0
    assert cases(cli, "other")[0]["vars"] == {"t": "a"}
    assert load(cli, "c.csv", "t\nb\n")["version"] == 2
    assert "d@1 was deleted" in cli("dataset", "show", "d@1").err


def test_runs_of_two_versions_are_compared_case_by_case(cli):
    load(cli, "c.csv", "t,__expected\na,a\nb,b\n")
    cli.eval(tests="dataset://d")
    load(cli, "c.csv", "t,__expected\nnew,new\na,a\n")
    cli.eval(tests="dataset://d", prompts=["{{t}}!"])
    compared = cli("compare", "previous", "latest", "--json").json
    assert [[one["description"] for one in compared[kind]] for kind in ("regressed", "added", "removed")] == [
        ["t=a"], ["t=new"], ["t=b"],
    ]  # fmt: skip


def test_duplicates_merge_unless_they_contradict_each_other(cli):
    content = "t,__expected\na,a\na,a\na,\na,other\n"
    assert (load(cli, "c.csv", content)["duplicates"], len(cases(cli))) == (2, 2)
    again = load(cli, "c.csv", content)
    assert (again["version"], again["is_new"]) == (1, False)


def test_list_variables_become_cases_as_in_a_suite(cli):
    load(cli, "c.yaml", [{"vars": {"t": ["a", "b"]}}])
    assert cli.eval(tests="dataset://d").outputs == ["a", "b"]


def test_a_file_with_mistakes_names_them_all_and_saves_nothing(cli):
    done = cli(
        "dataset", "import", "d", cli.write("c.jsonl", '{"t": 1}\n{"t":\n[1]\n{"vars": 3}\n{"vars": {}, "asserts": []}')
    )
    assert [line.split(":")[2] for line in done.err.splitlines()] == ["2", "3", "4", "5"]
    assert cli("dataset", "list", "--json").json == []


def test_an_output_labelled_fail_is_never_the_expected_one(cli):
    ids = import_traces(cli, [(name, f"{name} answer") for name in ("good", "bad", "disputed", "unread", "mixed")])
    cli("labels", "define", "rude", "-d", "Insults the customer.")
    for name, criterion, answer, person in [
        ("good", "overall", "pass", "a"), ("bad", "overall", "fail", "a"), ("disputed", "overall", "pass", "a"),
        ("disputed", "overall", "fail", "b"), ("mixed", "overall", "pass", "a"), ("mixed", "rude", "fail", "a"),
    ]:  # fmt: skip
        cli("labels", "set", ids[name], criterion, answer, "--as", person)
    assert "No check looks for the failure in 2 cases" in cli("dataset", "add", "d", "--traces").err
    by_input = {case["vars"]["input"]: case for case in cases(cli)}
    assert [name for name, case in by_input.items() if "expected_output" in case["vars"]] == ["good"]
    history = by_input["mixed"]["metadata"]["datasetHistory"]
    assert (history["sources"], history["failureModes"]) == ([f"trace:{ids['mixed']}"], ["rude"])
    assert [(check["type"], check["metric"]) for check in by_input["mixed"]["assert"]] == [("llm-rubric", "rude")]

    cli("labels", "set", ids["good"], "overall", "fail", "--as", "a")
    cli("dataset", "add", "d", "--trace", ids["good"])
    load(cli, "c.csv", "input,Expected Output\nbad,bad answer\n")
    assert not any("expected_output" in case["vars"] for case in cases(cli))


def test_cells_bring_their_checks(cli):
    check = {"type": "not-contains", "value": "a", "weight": 2}
    cli.eval(tests=[{"description": name, "vars": {"t": name}, "assert": [check]} for name in "ab"])
    cli("dataset", "add", "d", "--run", "latest", "--outcome", "fail")
    assert [(case["description"], case["assert"]) for case in cases(cli)] == [("a", [check])]


texts = st.text(max_size=12) | st.sampled_from(
    ["", "no", "09", "1e3", "~", "0o7", "a\n b \n", "{{ env.HOME }}", "file://x"]
)


@pytest.mark.parametrize("file", ["out.yaml", "out.jsonl"])
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(texts, st.none() | texts), min_size=1, max_size=4))
def test_an_export_imports_as_the_same_content(cli, file, rows):
    written = [DatasetCase({"t": text, "n": [1.5, None]}, expected, sources=["trace:1"]) for text, expected in rows]
    saved = save_cases("d", written, replace=True).dataset
    cli("dataset", "export", "d", file)
    assert cli("dataset", "import", "copy", file, "--replace").code == 0
    assert load_dataset("copy").digest == saved.digest


def test_pages_show_a_version_and_its_changes(cli, site):
    load(cli, "c.csv", "t,__expected\n<b>a,1\nb,1\n")
    load(cli, "c.csv", "t,__expected\n<b>a,2\nc,1\n")
    assert "d@2" in site.get("/datasets").text
    changes = site.get("/datasets/d@2?changes=true").text
    assert all(word in changes for word in (">added<", ">changed<", ">removed<", "&lt;b&gt;a"))
    assert [json.loads(line) for line in site.get("/datasets/d@1/file").text.splitlines()] == cases(cli, "d@1")
    assert site.get("/datasets/d@3").status == 404


@pytest.mark.parametrize("count", [30, 600])
def test_show_all_lists_every_case(cli, count):
    load(cli, "c.csv", "\n".join(["t", *(f"case-{number}" for number in range(count))]))
    assert [cli("dataset", "show", "d", *more).out.count("case-") for more in ([], ["--all"])] == [20, count]
