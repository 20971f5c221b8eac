import re

import pytest
from support.labelling import import_traces, make_queue, stored_labels

from passbar.core.table_writer import write_table
from passbar.core.tables import read_table


def edit(path, change):
    rows = [row.cells for row in read_table(path, exported=True)]
    change(rows)
    write_table(path, list(rows[0]), [list(row.values()) for row in rows])


@pytest.mark.parametrize("name", ["labels.csv", "labels.xlsx"])
def test_the_round_trip_changes_nothing_and_formulas_stay_text(cli, name):
    ids = import_traces(cli, [("=cmd|'/c calc'!A1", "@SUM(1)" + "x" * 40_000), ("0042", "NA")])
    cli("labels", "define", "stars", "--number")
    for trace, note in zip(ids.values(), ("=1+1", '\'-a\nb; é,"c" '), strict=True):
        for criterion, answer in (("overall", "fail"), ("stars", "-1.5"), ("note", note)):
            cli("labels", "set", "--as", "=ann", "--", trace, criterion, answer)
    before = cli("labels", "list", "--json").json
    cli("labels", "export", name)
    if name.endswith("csv"):
        assert not any(cell[:1] in "=@" for row in read_table(cli.folder / name) for cell in row.cells.values())
    assert cli("labels", "import", name, "--json").json == {
        "given": 0,
        "withdrawn": 0,
        "unchanged": 6,
        "ignored_columns": [],
    }
    assert cli("labels", "list", "--json").json == before


def test_only_edited_cells_are_imported(cli):
    relabelled, erased, edited, fresh = make_queue(cli, 4).values()
    for trace in (relabelled, erased, edited):
        cli("labels", "set", trace, "overall", "pass", "--as", "ann")
    cli("labels", "export", "s.xlsx", "--queue", "q")
    cli("labels", "set", relabelled, "overall", "fail", "--as", "ann")
    typed = {relabelled: "Pass", erased: "", edited: "NO", fresh: "1"}
    edit(cli.folder / "s.xlsx", lambda rows: [row.update(overall=typed[row["id"][:32]]) for row in rows])
    assert cli("labels", "import", "s.xlsx", "--as", "bo").code == 0
    assert stored_labels(cli) == {
        (relabelled, "overall", "ann"): "fail", (edited, "overall", "ann"): "fail", (fresh, "overall", "bo"): "pass",
    }  # fmt: skip


def test_a_sheet_for_one_person_hides_the_others(cli):
    [trace] = make_queue(cli, 1).values()
    cli("labels", "set", trace, "overall", "fail", "--as", "ann")
    cli("labels", "export", "s.csv", "--queue", "q", "--for", "bo")
    assert [(row.cells["person"], row.cells["overall"]) for row in read_table(cli.folder / "s.csv")] == [("bo", "")]


def test_every_bad_row_is_reported_and_nothing_is_imported(cli):
    make_queue(cli, 40)
    cli("labels", "export", "s.csv", "--queue", "q")

    def spoil(rows):
        for row in rows:
            row["overall"] = "perhaps"
        rows[0]["overall"] = "pass"
        rows[1].update(overall="pass", id="lost")
        rows.append(rows[0] | {"overall": "fail"})

    edit(cli.folder / "s.csv", spoil)
    done = cli("labels", "import", "s.csv")
    assert re.findall(r"s.csv, (rows? [\d-]+):", done.err) == ["row 3", "rows 4-41", "row 42"]
    assert "row 42: row 2 gives another" in done.err
    assert (done.code, stored_labels(cli)) == (1, {})


def test_a_misspelt_column_is_not_passed_over(cli):
    [trace] = make_queue(cli, 1).values()
    done = cli("labels", "import", cli.write("s.csv", f"ID;Overal;Note\n{trace};pass;fine\n"))
    assert 'Did you mean "overall"' in done.err
    assert stored_labels(cli) == {}
