import contextlib
import csv
import datetime
import io

import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from passbar.core.errors import PassbarError
from passbar.core.table_writer import write_table
from passbar.core.tables import read_table

CLEAN = [{"question": "Hi, you; there", "__expected": "0042"}, {"question": "NA", "__expected": "1.10"}]
seeded = settings(derandomize=True, max_examples=120, deadline=None, database=None)


def read(folder, content, known=("__expected",), **options):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [row.cells for row in read_table(path, known, **options)]


@pytest.mark.parametrize("known", [(), ("__expected",)])
@pytest.mark.parametrize(
    "content",
    [
        'question,__expected\n"Hi, you; there",0042\nNA,1.10',
        '\ufeffquestion;__expected\r\n"Hi, you; there";0042\r\nNA;1.10\r\n',
        "question\t__expected\rHi, you; there\t0042\rNA\t1.10\r",
        "sep=|\nquestion|__expected\nHi, you; there|0042\nNA|1.10\n",
        ',,,\n,question,__expected,\n,"Hi, you; there",0042,\n,,,\n\n,NA,1.10,\n',
        'Tests,\n,\nquestion,__expected\n"Hi, you; there",0042\nNA,1.10\n',
        'Our tests, March;\nquestion;__expected\n"Hi, you; there";0042\nNA;1.10\n',
        'Our tests for March\n\nquestion,__expected\n"Hi, you; there",0042\nNA,1.10\n',
        '```csv\nquestion,__expected\n"Hi, you; there",0042\nNA,1.10\n```\n',
        'question, __expected\n"Hi, you; there", 0042\nNA, "1.10"\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, content, known):
    assert read(tmp_path, content, known) == CLEAN


def test_known_headers_get_their_proper_spelling(tmp_path):
    rows = read(tmp_path, "Expected Output ,Other Name\na,b\n", ["expected_output"])
    assert rows == [{"expected_output": "a", "Other Name": "b"}]


@pytest.mark.parametrize("texts", [["Hello, world", "Yes, please"], ["a;b", "plain", "c,d,e"], ["Why, then?"]])
def test_one_column_keeps_its_commas_and_semicolons(tmp_path, texts):
    assert read(tmp_path, "\n".join(["question", *texts])) == [{"question": text} for text in texts]


@pytest.mark.parametrize(("title", "known"), [("March tests\n\n", ["question"]), ("# By: Ann\n# On: Monday\n", [])])
def test_one_column_can_have_a_title(tmp_path, title, known):
    assert read(tmp_path, f"{title}question\nWhy?\nHow?\n", known) == [{"question": "Why?"}, {"question": "How?"}]


def test_short_rows_are_padded_and_huge_cells_are_whole(tmp_path):
    assert read(tmp_path, f"a,b\n{'x' * 500_000}\n") == [{"a": "x" * 500_000, "b": ""}]


def test_rows_carry_their_spreadsheet_number_and_their_line(tmp_path):
    (path := tmp_path / "t.csv").write_text('a,b\n"1\n2",3\n\n4,5\n')
    assert [(row.number, row.line) for row in read_table(path)] == [(2, 2), (4, 5)]


def test_the_environment_can_name_the_separator(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMPTFOO_CSV_DELIMITER", "|")
    assert read(tmp_path, "a|b\n1,2|3\n") == [{"a": "1,2", "b": "3"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2,3\n4,5\n6,7,8\n", r"(?s)row 2 .* column 3, which has no header.*row 4"),
        ("a,a\n1,2\n", 'two columns are called "a"'),
        ('a,b\n1,2\n"open,3\n4,5\n', ":3: a cell opens with a double quote"),
        ("a,b\ncafé,2\n".encode("cp1252"), r"not UTF-8 text \(see line 2\)"),
        ("a,b\n1,2\n".encode("utf-16"), "not UTF-8"),
        ("a,b\n1,2\n".encode("utf-16-le"), "not UTF-8"),
        ("\n,,\n", "empty"),
        ("user question\nHello, world\nYes, please\n", "could be a title"),
        ("Tests\na,b\nc,d\n", "could be a title"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    with pytest.raises(PassbarError, match=cause):
        read(tmp_path, content)


PRICES = "item;price;verdict\na;1,5;pass\nb;1.200,25;fail\n"


@pytest.mark.parametrize(
    "closing",
    ["Total;1201,75;", "TOTAL:;1 201,75;2", "Summe;€1.201,75;\nAverage;600,9;", "\n\nGrand total;;2", "合計;1201.75"],
)
def test_closing_totals_are_not_rows(tmp_path, closing):
    assert read(tmp_path, PRICES + closing) == read(tmp_path, PRICES)


@pytest.mark.parametrize("closing", ["Total;7;", "Total;;", "Total: 2 items;;"])
def test_a_total_that_does_not_add_up_is_named(tmp_path, closing):
    with pytest.raises(PassbarError, match="row 4 looks like a total"):
        read(tmp_path, PRICES + closing)


@pytest.mark.parametrize(
    "content",
    ["q,a\n2+2,4\nTotal,7", "q,a\nHi,Hallo\nTotal,Summe", "q,a\nx,5\nTotal,5\ny,6", "q\nMean\nTotal", "q,a\nTotal,0"],
)
def test_a_row_that_only_says_total_stays(tmp_path, content):
    assert len(read(tmp_path, content)) == content.count("\n")


def test_units_under_the_header_are_not_a_row(tmp_path):
    assert read(tmp_path, PRICES.replace("\n", "\n;€;\n", 1)) == read(tmp_path, PRICES)
    assert len(read(tmp_path, "sign,name\n$,\n€,euro\n")) == len(read(tmp_path, "a,b\n-,%\n1,2\n")) == 2


def test_one_column_keeps_its_decimal_commas(tmp_path):
    assert read(tmp_path, "score\n1,5\n2,25\n") == [{"score": "1,5"}, {"score": "2,25"}]


def test_workbook_cells_become_sensible_text(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Cases")
        sheet.write(1, 1, "March tests")
        sheet.write_row(3, 1, list("abcdef"))
        sheet.write_row(4, 1, ["0042", 42, 0.1 + 0.2, True])
        sheet.write_datetime(4, 5, datetime.date(2025, 3, 1), book.add_format({"num_format": "dd/mm/yy"}))
        sheet.write_formula(4, 6, "=NA()", None, "#N/A")
    for sheet in (None, "cases", "2"):
        [row] = read_table(path, sheet=sheet)
        assert (row.number, list(row.cells.values())) == (5, ["0042", "42", "0.3", "true", "2025-03-01", "#N/A"])
    with pytest.raises(PassbarError, match="Its sheets are: Empty, Cases"):
        read_table(path, sheet="Other")
    path.write_text("a,b")
    with pytest.raises(PassbarError, match="cannot be read as a workbook"):
        read_table(path)


texts = st.text(st.sampled_from("ab1 ,;\t\n\r\"'=+-@é😀<>&\x01"), max_size=8)
grids = st.lists(st.tuples(texts, texts).filter(lambda row: "".join(row).strip()), max_size=6)


@seeded
@given(grids, st.sampled_from(",;\t"), st.booleans())
def test_any_cells_survive_any_separator(tmp_path_factory, rows, separator, titled):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([["March tests", ""]] * titled + [["q", "__expected"], *rows])
    assert [tuple(row.values()) for row in read(tmp_path_factory.getbasetemp(), stream.getvalue())] == rows


@seeded
@given(
    st.lists(st.integers(-(10**8), 10**8), min_size=1, max_size=60), st.sampled_from([",.", ".,", " ,"]), st.booleans()
)
def test_a_total_is_left_out_however_its_numbers_are_written(tmp_path_factory, cents, marks, titled):
    def written(amount):
        return f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks))

    rows = [{"q": f"case {at}", "price": written(amount)} for at, amount in enumerate(cents)]
    lines = [*["March;"] * titled, "q;price", *(";".join(row.values()) for row in rows), f"Total;{written(sum(cents))}"]
    assert read(tmp_path_factory.getbasetemp(), "\n".join(lines)) == rows


@seeded
@given(st.lists(st.sampled_from(["a", "Total", "sep=", "1", "$", "# ", "```", "\0", *',;\t\r\n\n\n" ']), max_size=14))
def test_any_text_is_read_or_refused_with_a_message(tmp_path_factory, pieces):
    with contextlib.suppress(PassbarError):
        rows = read(tmp_path_factory.getbasetemp(), "".join(pieces))
        assert all(row.keys() == rows[0].keys() and "".join(row.values()).strip() for row in rows)


@seeded
@given(grids, st.sampled_from([".csv", ".tsv", ".xlsx"]))
@example([("<r>a</r>", "_x000D_"), ("'=1", "-1")], ".xlsx")
def test_the_round_trip_changes_nothing(tmp_path_factory, rows, suffix):
    write_table(path := tmp_path_factory.getbasetemp() / f"trip{suffix}", ["a", "b"], rows)
    assert [tuple(row.cells.values()) for row in read_table(path, exported=True)] == rows


def test_formulas_are_written_as_text(tmp_path):
    write_table(path := tmp_path / "t.csv", ["a"], [["=1+1"], ["@x"], ["-2"], ["-2+3"]])
    assert [row.cells["a"] for row in read_table(path)] == ["'=1+1", "'@x", "-2", "'-2+3"]


def test_a_failed_write_keeps_the_earlier_file(tmp_path):
    write_table(path := tmp_path / "t.xlsx", ["a"], [["kept"]])
    with pytest.raises(PassbarError, match=r"Use a \.csv file"):
        write_table(path, ["a"], [["x" * 40_000]])
    assert [row.cells for row in read_table(path)] == [{"a": "kept"}]
