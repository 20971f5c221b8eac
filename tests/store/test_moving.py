import os

import pytest
from support.cluster import PASSWORD
from support.labelling import import_traces, make_queue, stored_labels

from passbar.store.database import Store, default_file
from passbar.store.label_tables import Criteria

PASSING = [{"vars": {"t": "a"}, "assert": [{"type": "equals", "value": "a"}]}]
VALUES = {"INTEGER": 1, "BIGINT": 1, "REAL": 0.1 + 0.2, "BLOB": b"\0\xff", "DATETIME": "2030-01-01 00:00:00"}


@pytest.fixture
def database(isolated):
    """Each store here starts in SQLite."""
    return "sqlite"


def tables_of(store):
    own = ("schema_migration", "trace_search", "sqlite_")
    return [table for table in store.db.get_tables() if not table.startswith(own)]


def contents(store):
    return {table: list(store.db.execute_sql(f'SELECT * FROM "{table}"')) for table in tables_of(store)}


def test_every_column_of_every_table_is_copied(cli, postgres_store):
    with Store.open() as source, Store(postgres_store) as target:
        source.db.execute_sql("PRAGMA foreign_keys = off")
        for table in tables_of(source):
            row = [VALUES.get(column.data_type, "é\0\t\\N") for column in source.db.get_columns(table)]
            source.db.execute_sql(f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(row))})', row)
        done = cli("store", "copy", postgres_store, "--json")
        assert done.json["rows"] == dict.fromkeys(tables_of(source), 1), done.err
        assert contents(target) == contents(source)


def test_work_goes_on_in_the_copy(cli, new_database, monkeypatch):
    ids = make_queue(cli, 3)
    import_traces(cli, [("I am pat@example.com", "Hello")])
    cli("labels", "set", ids["question 1"], "overall", "yes")
    cli.eval(tests=PASSING)
    labels, runs = stored_labels(cli), cli("list", "--json").json
    monkeypatch.setenv("PASSBAR_DATABASE_URL", new_database())
    done = cli("store", "copy")
    assert (done.code, "tables agree" in done.out, PASSWORD in done.out) == (0, True, False)
    assert (stored_labels(cli), cli("list", "--json").json) == (labels, runs)
    assert len(cli("traces", "list", "--json", "--search", "pat@example.com").json) == 1
    assert (cli.eval("--baseline", "latest").code, len(import_traces(cli, [("new", "one")]))) == (0, 5)


def test_a_target_with_rows_is_refused_and_left_alone(cli, postgres_store):
    cli.eval(tests=PASSING)
    with Store(postgres_store) as target:
        target.insert(Criteria, [("tone", 1, "")])
        before, done = contents(target), cli("store", "copy", postgres_store)
        assert (done.code, "rows in criteria" in done.err, contents(target)) == (1, True, before)


@pytest.mark.parametrize(("action", "message"), [("RETURN NULL", "scores has 0 of 1"), ("RAISE 'no room'", "no room")])
def test_a_copy_that_fails_or_loses_rows_is_undone(cli, postgres_store, action, message):
    cli.eval(tests=PASSING)
    with Store(postgres_store) as target:
        target.db.execute_sql(f"CREATE FUNCTION f() RETURNS trigger AS $$BEGIN {action}; END$$ LANGUAGE plpgsql")
        target.db.execute_sql("CREATE TRIGGER t BEFORE INSERT ON scores FOR EACH ROW EXECUTE FUNCTION f()")
        done = cli("store", "copy", postgres_store)
        assert (done.code, message in done.err, any(contents(target).values())) == (1, True, False)


def test_copy_needs_a_source_and_a_target(cli):
    assert cli("store", "copy").code == 2
    assert "no store at" in cli("store", "copy", "postgresql://localhost/x").err
    assert not default_file().exists()


def test_a_backup_of_a_store_in_use_is_whole_private_and_overwrites_nothing(cli, monkeypatch):
    with Store.open() as writer:
        import_traces(cli, [("deposit", "refunded")])
        before = cli("store", "info", "--json").json["rows"]
        with writer.transaction():
            writer.insert(Criteria, [("unfinished", 1, "")])
            assert cli("store", "backup", "saved/passbar.db").code == 0
    assert "already exists" in cli("store", "backup", "saved/passbar.db").err
    assert os.name == "nt" or (cli.folder / "saved/passbar.db").stat().st_mode & 0o077 == 0
    monkeypatch.setenv("PASSBAR_HOME", "saved")
    assert cli("store", "info", "--json").json["rows"] == before
    assert len(cli("traces", "list", "--json", "--search", "refund").json) == 1
