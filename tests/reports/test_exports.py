import csv
import json
from xml.etree import ElementTree

import pytest
import yaml
from markdown_it import MarkdownIt
from support.changing import OK, case, run_app

from passbar.core.yamlfile import parse_yaml

AWKWARD = [
    "=SUM(A1)", "a,b;\"c\"\nd", "<script>x()</script> ]]> &amp;", "\x1b[2J\x00\ufffe", "Ωμέγα 日本語 🚲",
    "1e3", "no", "a: b #c",
    "| a | `b` **c** [d](http://e.test) ![f](g) @team \\| www.h.test", "# one\n\n- two\n</details>\n```", " [] ",
]  # fmt: skip


@pytest.fixture
def export(cli):
    tests = [{"description": text, "vars": {"t": text, "small": 1e-7}, "assert": OK} for text in AWKWARD]
    cli.write("tests.json", json.dumps(tests))
    assert cli.eval(tests="file://tests.json").outputs == AWKWARD

    def export(name):
        assert cli("export", "-o", name).code == 0
        return cli.folder / name

    return export


def test_yaml_holds_what_json_does_in_both_versions_of_yaml(export):
    expected = json.loads(export("r.json").read_bytes())
    for row in expected["results"]["results"]:
        del row["passbar"]
    text = export("r.yaml").read_text(encoding="utf-8")
    assert yaml.safe_load(text) == parse_yaml(text, "r.yaml") == expected


def test_csv_keeps_formulas_as_text(export):
    with export("r.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["[echo] Output"] for row in rows] == [row["t"] for row in rows] == ["'=SUM(A1)", *AWKWARD[1:]]
    assert {row["[echo] Status"] for row in rows} == {"FAIL"}


def test_junit_is_valid_with_any_output(export):
    outputs = [one.text for one in ElementTree.parse(export("r.junit.xml")).iter("system-out")]
    assert outputs == [*AWKWARD[:3], "\ufffd[2J\ufffd\ufffd", *AWKWARD[4:]]


def test_junit_tells_outcomes_and_namesakes_apart(cli):
    twin = case("a", vars={"t": "b"})
    run_app(cli, ["a", twin, "c", {"description": "d", "vars": {"t": "d"}}], "-o", "r.xml", b="no", c="error")
    tests = ElementTree.parse(cli.folder / "r.xml").iter("testcase")
    assert [(one.get("name"), one[0].tag) for one in tests] == [
        ("a", "system-out"), ("a #2", "failure"), ("c", "error"), ("d", "skipped"),
    ]  # fmt: skip


def test_markdown_renders_outputs_as_text(export):
    source = export("r.md").read_text(encoding="utf-8").replace("\ufffe", "")
    page = ElementTree.fromstring(f"<p>{MarkdownIt().enable('table').render(source)}</p>")
    assert not {one.tag for one in page.iter()} & {"script", "a", "img", "h1", "pre", "em"}
    shown = {one.text for one in page.iter("code")}
    assert shown >= {" ".join(text.split()) for text in AWKWARD if "\x1b" not in text}


def test_markdown_of_a_large_run_fits_a_comment(cli):
    cli.eval("-o", "r.md", tests=[{"vars": {"t": [f"{n} " + "<&>" * 300 for n in range(120)]}, "assert": OK}])
    text = (cli.folder / "r.md").read_text(encoding="utf-8")
    assert (len(text) < 65_536, "… and 100 more" in text) == (True, True)


def test_text_has_every_output_and_no_escape_sequence(export):
    text = export("r.txt").read_text(encoding="utf-8")
    assert (text.count("[FAIL] echo"), "| Ωμέγα 日本語 🚲" in text, "\x1b" in text) == (len(AWKWARD), True, False)


def test_export_prints_json_and_refuses_other_endings(cli, export):
    assert cli("export", "eval", "latest").json == json.loads(export("r.json").read_bytes())
    assert "must end in one of" in cli("export", "-o", "r.doc").err


def test_a_failed_transform_shows_what_it_was_given(cli):
    done = cli.eval("-o", "r.md", tests=[case("prose", options={"transform": "JSON.parse(output)"})])
    assert (done.outcomes, "output: prose" in done.out) == (["error"], True)
    assert "output: <code>prose</code>" in (cli.folder / "r.md").read_text(encoding="utf-8")
