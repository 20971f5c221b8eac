"""Tests from CSV files and spreadsheets."""

import csv
import io
import json
import os
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from passbar.core.errors import PassbarError
from passbar.core.files import split_reference
from passbar.suite.sheets import assertion_in_cell

ROWS = [
    ["t", "__expected", "__threshold", "__metadata:mandatory"],
    ["warm, dry", "contains: dry", "0.5", "TRUE"],
    ["wet", "dry", "", ""],
]


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def facts(done):
    return [(row["vars"], row["outcome"], row["mandatory"], row["testCase"].get("threshold")) for row in done.rows]


CLEAN = [({"t": "warm, dry"}, "pass", True, 0.5), ({"t": "wet"}, "fail", False, None)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", as_csv(ROWS)),
        ("t.tsv", as_csv(ROWS, delimiter="\t")),
        ("T.CSV", "\ufeff" + as_csv(ROWS, delimiter=";").replace("0.5", "0,5")),
        ("t.csv", as_csv([["Weather tests", "", "", ""], [], *ROWS[:2], [""] * 4, ROWS[2]])),
        ("t.csv", as_csv([["T", "__Expected", "__THRESHOLD ", "__Metadata:MANDATORY"], *ROWS[1:]])),
    ],
)
def test_a_table_gives_the_same_cases_however_it_was_saved(cli, name, content):
    cli.write(name, content)
    assert facts(cli.eval(tests=f"file://{name}")) == CLEAN


def test_a_workbooks_sheet_is_chosen_by_name(cli):
    with xlsxwriter.Workbook(cli.folder / "t.xlsx") as book:
        book.add_worksheet("Other").write_column(0, 0, ["t", 7])
        sheet = book.add_worksheet("Weather")
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
    assert facts(cli.eval(tests="file://t.xlsx#Weather")) == CLEAN
    assert cli.eval(tests="t.xlsx").outputs == ["7"]


def test_cells_stay_the_text_that_was_typed_even_through_a_dataset(cli):
    typed = ["0042", "NA", "None", "1.10"]
    cli.write("t.csv", "\n".join(["t", *typed]))
    assert cli.eval(tests="t.csv").outputs == typed
    assert cli("dataset", "import", "codes", "t.csv").code == 0
    assert cli.eval(tests="dataset://codes").outputs == typed


def test_every_mistake_in_a_table_is_reported_with_its_line(cli):
    cli.write("t.csv", "t,_expected,__expected1,__threshold\na,,Contains: a,\nb,,,high\nc,,ruby: true,\n")
    errors = cli.eval(tests="t.csv").err.splitlines()
    assert [line.split(": ")[1] for line in errors] == ["t.csv:1", "t.csv:2", "t.csv:3", "t.csv:4"]


@pytest.mark.parametrize(
    "text", ["python", "cost", "Cost: 5", "note: ripe", "well-known", "12:30", "https://a.example", "f(2)"]
)
def test_ordinary_text_is_an_expected_output(text):
    assert assertion_in_cell(text) == {"type": "equals", "value": text}


@given(st.text("contains-fn(1.,): \n", min_size=1) | st.text(min_size=1))
def test_any_cell_is_a_check_or_a_clear_error(text):
    try:
        assertion = assertion_in_cell(text)
    except PassbarError as error:
        assert "Did you mean" in str(error) or "must be a number" in str(error)
    else:
        assert assertion.get("value", "") in text


def test_a_windows_console_and_drive_letters_do_no_harm(cli):
    assert split_reference(r"file://C:\evals\p.py:run") == (r"C:\evals\p.py", "run")
    assert split_reference(r"file://C:\evals\p.py") == (r"C:\evals\p.py", None)
    cli.write("evals/p.py", "def run(prompt, options, context):\n    print(prompt)\n    return {'output': prompt}\n")
    cli.write("evals/t.csv", "t,__expected\n✓ Ωmega,other\n")
    cli.write("evals/s.yaml", {"prompts": ["{{t}}"], "providers": ["file://p.py:run"], "tests": "t.csv"})
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = cli.spawn("eval", "-c", "evals/s.yaml", "-o", "out.json", env=env)
    _, errors = process.communicate()
    assert process.returncode == 100, errors
    [row] = json.loads(Path("out.json").read_text(encoding="utf-8"))["results"]["results"]
    assert row["response"]["output"] == "✓ Ωmega"


def test_an_expected_column_without_its_underscores_is_pointed_out(cli):
    cli.write("t.csv", "t,Expected\na,b\n")
    done = cli.eval(tests="t.csv")
    assert (done.outcomes, "name it __expected" in done.err) == (["unchecked"], True)
