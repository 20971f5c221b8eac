import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from support.changing import changes, run_app
from support.fake_server import PASSING_VERDICT

from passbar.core.errors import Location
from passbar.core.plan import Case, Check, Origin, Prompt, ProviderSpec, Target, assign_keys
from passbar.core.results import Cell, Outcome, Reply, Run, Sample, Score, Usage
from passbar.reports.export import export_run
from passbar.reports.importing import import_run
from passbar.store.cells import read_cells, save_cells
from passbar.store.database import Store
from passbar.store.runs import create_run, run_source

# promptfoo 0.126.0 wrote the results file from the suite beside it, with --repeat 2.
DATA = Path(__file__).with_name("data")

texts = st.text(max_size=8) | st.sampled_from(['{"a": 1.0}', "[]", "\u2028\n"])
numbers = st.floats(0, 1)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | numbers | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
mappings = st.dictionaries(texts | st.just("key"), values, max_size=2)
outcomes = st.sampled_from(Outcome)
judges = st.sampled_from([None, ProviderSpec("j", config={"a": 1})])
checks = st.builds(Check, st.just("equals"), values, negate=st.booleans(), judge=judges)
cases = st.builds(
    Case, mappings, st.lists(checks, max_size=2).map(tuple), texts, texts, metadata=mappings,
    origin=st.just(Origin(Location("a.yaml", 3), 2)),
)  # fmt: skip
replies = st.builds(
    Reply, values, st.just(Usage(3, 2, 1, 1, 1)), st.none() | numbers, reasoning=texts, metadata=mappings
)
parts = st.builds(Score, texts, outcomes, numbers, texts, details=mappings)
scores = st.builds(Score, texts, outcomes, numbers, texts, model=texts, parts=st.lists(parts, max_size=1).map(tuple))
samples = st.tuples(mappings, texts, replies, st.none() | st.just("down"))
results = st.tuples(
    st.lists(scores, max_size=2).map(tuple), outcomes, numbers, texts, st.dictionaries(texts, numbers, max_size=1)
)
rows = st.tuples(cases, st.lists(st.tuples(samples, results), min_size=1, max_size=2))


@settings(max_examples=30, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.lists(rows, min_size=1, max_size=3), st.sampled_from(["r.json", "r.jsonl"]))
def test_a_round_trip_loses_nothing(drawn, name):
    assign_keys([case for case, _ in drawn])
    cells = [
        Cell(row, column, row % 2, case, Sample(f"{row}.{column}", *sample), *rest)
        for row, (case, columns) in enumerate(drawn)
        for column, (sample, rest) in enumerate(columns)
    ]
    run = Run(
        id="r", suite="s", description="d", targets=[Target(ProviderSpec("echo"), Prompt("[]"))] * 2, repeat=2,
        planned_cells=9, plan_digest="p", git_commit="c", started_at=1.5,
    )  # fmt: skip
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "a")) as one, Store(Path(folder, "b")) as other:
        create_run(one, run, {"config": {"tests": []}})
        save_cells(one, run.id, cells)
        export_run(one, run, Path(folder, name))
        assert import_run(other, Path(folder, name)) == run
        assert list(read_cells(other, "r")) == list(read_cells(one, "r"))
        assert run_source(other, "r") == run_source(one, "r")


def test_a_real_run_comes_back_whole_and_without_the_judges_key(cli, server):
    server.script(PASSING_VERDICT)
    judge = {"id": "openai:chat:judge", "config": {"apiKey": "shortkey"}}
    cli.eval(tests=[{"vars": {"t": "a"}, "assert": [{"type": "llm-rubric", "value": "Fine.", "provider": judge}]}])
    written = (cli.folder / "out.json").read_text()
    assert "already stored" in cli("import", "out.json").err
    assert (cli("delete", "latest").code, cli("import", "out.json").code) == (0, 0)
    assert (cli("export").json, "shortkey" in written) == (json.loads(written), False)
    assert cli("import", "out.json", "--new-id").code == 0
    assert changes(cli("compare", "previous", "latest", "--json")) == {}


def test_promptfoos_results(cli):
    done = cli("import", DATA / "promptfoo-results.json", "--json").json
    assert (done["passed"], done["failed"], done["errors"], done["mandatory_failures"]) == (10, 2, 12, 6)
    row = cli("show", "--json").json["results"][1]
    assert (row["response"]["output"], row["prompt"]["label"]) == ("Shout ok", "loud")
    components = row["gradingResult"]["componentResults"]
    assert [one["pass"] for one in components] == [True, False, True, True]
    assert [one["pass"] for one in components[3]["componentResults"]] == [False, True]


def test_a_promptfoo_run_matches_our_run_of_the_same_suite(cli):
    cli("eval", "-c", DATA, "--repeat", 2)
    done = cli("compare", DATA / "promptfoo-results.json", "latest", "--json")
    assert (changes(done), done.json["unchanged"]) == ({}, 12)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:1], "1 of its run's 2 results"),
        (lambda lines: [lines[0], lines[1][:50]], "line 2"),
        (lambda lines: [*lines, lines[1]], "comes twice"),
        (lambda lines: [], "no results"),
        (lambda lines: [json.dumps({"a": 1})], "missing required field"),
    ],
)
def test_a_damaged_file_stores_nothing(cli, damage, cause):
    run_app(cli, ["a", "b"], "--no-write", "-o", "r.jsonl")
    cli.write("r.jsonl", "\n".join(damage((cli.folder / "r.jsonl").read_text().splitlines())))
    done = cli("import", "r.jsonl")
    assert (done.code, cause in done.err, cli("list", "--json").json) == (1, True, [])


def rewritten(cli, source, change):
    document = json.loads(Path(source).read_bytes())
    change(document, document["results"]["results"][-1])
    cli.write("changed.json", json.dumps(document, indent=2, sort_keys=True))
    return cli.folder / "changed.json"


@pytest.mark.parametrize("depth", [101, 400, 100_000])
@pytest.mark.parametrize("maker", ["passbar", "promptfoo"])
@pytest.mark.parametrize("place", ["output", "vars", "config"])
def test_nesting_past_the_limit_is_refused(cli, maker, place, depth):
    def mark(document, row):
        holders = {
            "output": row.setdefault("response", {}),
            "vars": row,
            "config": row.get("passbar", {}).get("source", document),
        }
        holders[place][place] = "DEEP" if place == "output" else {"a": "DEEP"}

    if maker == "passbar":
        run_app(cli, ["a"], "--no-write", "-o", "r.json")
    path = rewritten(cli, cli.folder / "r.json" if maker == "passbar" else DATA / "promptfoo-results.json", mark)
    path.write_text(path.read_text().replace('"DEEP"', "[" * depth + "]" * depth))
    done = cli("import", path)
    assert (done.code, "limit of 100 levels" in done.err, cli("list", "--json").json) == (1, True, [])


def test_an_output_at_the_limit_of_nesting_is_kept(cli):
    output = json.loads("[" * 100 + "]" * 100)
    run_app(cli, ["a"], "--no-write", "-o", "r.json")
    path = rewritten(cli, cli.folder / "r.json", lambda _, row: row["response"].update(output=output))
    assert cli("export", path).json["results"]["results"][0]["response"]["output"] == output
    assert cli("export", path, "-o", "r.yaml").code == 0


def test_an_output_that_promptfoo_cut_inside_an_emoji(cli):
    path = rewritten(cli, DATA / "promptfoo-results.json", lambda _, row: row.update(response={"output": "🚲 \ud83d"}))
    assert "🚲 \ufffd" in [row["response"].get("output") for row in cli("show", path, "--json").json["results"]]


def test_promptfoos_namesakes_get_the_keys_that_our_run_gives_them(cli):
    tests = [{"description": name, "vars": {"t": text}} for name, text in ("ax", "ay", "ay", "bx")]
    ours = cli.eval(tests=tests).rows
    cli.write("theirs.jsonl", "\n".join(json.dumps(row | {"passbar": None}) for row in reversed(ours)))
    theirs = cli("show", "theirs.jsonl", "--json").json["results"]
    assert [row["caseKey"] for row in theirs] == [row["caseKey"] for row in ours]
