"""A whole store at once: counting it, backing it up, and copying it into PostgreSQL.

The tables and columns are those that the database reports, so a new table needs nothing here.
"""

import sqlite3
import tempfile
from collections.abc import Callable
from pathlib import Path

from peewee import chunked

from passbar.store.database import KEYS_PER_QUERY, Store, StoreError
from passbar.store.trace_search import index_texts
from passbar.store.trace_tables import TraceTexts

# Each database keeps its own: the list of migrations, SQLite's statistics, and the search index.
_NOT_DATA = ("schema_migration", "sqlite_", "trace_search")


def data_tables(store: Store) -> list[str]:
    """On SQLite, in the order they were made, which puts a table after those that it refers to."""
    if store.postgres:
        names = store.db.get_tables()
    else:
        made = store.db.execute_sql("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
        names = [name for (name,) in made]
    return [name for name in names if not name.startswith(_NOT_DATA)]


def row_counts(store: Store) -> dict[str, int]:
    tables = sorted(data_tables(store))
    return {table: store.db.execute_sql(f'SELECT count(*) FROM "{table}"').fetchone()[0] for table in tables}


def size_in_bytes(store: Store) -> int:
    in_file = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    query = "SELECT pg_database_size(current_database())" if store.postgres else in_file
    return int(store.db.execute_sql(query).fetchone()[0])


def back_up(store: Store, path: Path) -> None:
    """One moment of a SQLite store, which may be in use. The file appears whole or not at all."""
    if store.postgres:
        raise StoreError(f"The store is in PostgreSQL, at {store.location}. Back it up with pg_dump.")
    if path.exists():
        raise StoreError(f"{path} already exists. Give the backup a new file's name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "backup.db").absolute()
        draft.touch(mode=0o600)
        try:
            store.db.cursor().execute("VACUUM INTO ?", (str(draft),))
        except sqlite3.Error as error:
            raise StoreError(f"Cannot write {path}: {error}.") from error
        draft.replace(path)


def copy_store(source: Store, target: Store, starting: Callable[[str, int], None]) -> dict[str, int]:
    """One moment of a SQLite store into an empty PostgreSQL one, all or nothing. Returns each table's rows."""
    with source.db.atomic():
        counts = row_counts(source)
        with target.transaction():
            _check_room(source, target)
            for table in data_tables(source):
                starting(table, counts[table])
                _copy_table(source, target, table)
            starting("the search index", counts[TraceTexts._meta.table_name])
            texts = source.db.execute(TraceTexts.select(TraceTexts.number, TraceTexts.words))
            for some in chunked(texts, KEYS_PER_QUERY):
                index_texts(target, some)
            _verify(counts, row_counts(target))
    # Until it has statistics, the planner takes every table for small.
    target.db.execute_sql("ANALYZE")
    return counts


def _check_room(source: Store, target: Store) -> None:
    present = row_counts(target)
    if used := ", ".join(table for table, count in present.items() if count):
        raise StoreError(f"{target.location} is not empty: there are rows in {used}. Copy into a new database.")
    if unknown := ", ".join(table for table in data_tables(source) if table not in present):
        raise StoreError(f"{source.location} has tables that are not Passbar's: {unknown}.")


def _verify(wanted: dict[str, int], copied: dict[str, int]) -> None:
    if wrong := [f"{name} has {copied[name]:,} of {rows:,}" for name, rows in wanted.items() if copied[name] != rows]:
        raise StoreError(f"The copy was undone, because its rows do not add up: {'; '.join(wrong)}.")


def _copy_table(source: Store, target: Store, table: str) -> None:
    assert target.postgres
    rows = source.db.execute_sql(f'SELECT * FROM "{table}"')
    columns = [name for name, *_ in rows.description]
    target.postgres.copy_in(table, columns, rows)
    for column in columns:
        [(sequence,)] = target.db.execute_sql("SELECT pg_get_serial_sequence(%s, %s)", (f'"{table}"', column))
        if sequence:
            target.db.execute_sql(f'SELECT setval(%s, max("{column}")) FROM "{table}"', (sequence,))
