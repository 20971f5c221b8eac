"""Opening the store, bringing it up to date, and writing in batches."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import msgspec
import peewee

from passbar.core.errors import PassbarError, install_hint
from passbar.core.files import home
from passbar.store.drivers import postgres_driver_hidden

if TYPE_CHECKING:
    from passbar.store.postgres import Postgres

URL_VARIABLE = "PASSBAR_DATABASE_URL"
MIGRATIONS = Path(__file__).with_name("migrations")
LOCK_WAIT_SECONDS = 60
# Far below SQLite's limit on the parameters of one query.
KEYS_PER_QUERY = 500
_ROWS_PER_STATEMENT = 64

_ELSEWHERE = "PASSBAR_HOME chooses another folder for it."
_DAMAGED = "The file is damaged. Put a backup in its place, or move it away to start a new store."
_NO_ROOM = f"What was already saved is safe. Check that its disk has room, and try again. {_ELSEWHERE}"
_ADVICE = {"CORRUPT": _DAMAGED, "NOTADB": _DAMAGED, "FULL": _NO_ROOM, "IOERR": _NO_ROOM}

DATABASE_ERRORS = (peewee.DatabaseError, sqlite3.DatabaseError)
OnConflict = Literal["fail", "keep", "replace"]
_encode = msgspec.json.Encoder().encode


class StoreError(PassbarError):
    pass


def pack(value: Any) -> str:
    """A value as the JSON text that a column holds."""
    return _encode(value).decode()


def default_file() -> Path:
    return home() / "passbar.db"


def database_url() -> str | None:
    return os.environ.get(URL_VARIABLE, "").strip() or None


def _postgres(url: str) -> "Postgres":
    try:
        from passbar.store.postgres import Postgres
    except ImportError as error:
        raise StoreError(f"PostgreSQL needs its driver. {install_hint('postgres')}") from error
    return Postgres(url)


class Store:
    """Tables are not bound to a database: pass `store.db` to a query, or use `rows`. Threads may share one store."""

    def __init__(self, place: Path | str) -> None:
        """`place` is a SQLite file, or the URL of a PostgreSQL database."""
        self.db: peewee.Database
        self.postgres: Postgres | None = None
        with self._explaining_faults():
            if isinstance(place, str):
                self.db = self.postgres = _postgres(place)
                self.location: str = self.postgres.location
            else:
                self.location = str(place)
                self._open_file(place)
            self._migrate()

    @classmethod
    def open(cls) -> Self:
        """The user's store."""
        return cls(database_url() or default_file())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.close()
        # A damaged file can fail any query, also one whose rows are read as they are needed.
        if isinstance(error, DATABASE_ERRORS):
            with self._explaining_faults():
                raise error

    def close(self) -> None:
        self.db.close()

    def leave_thread(self) -> None:
        """For a thread that is ending. SQLite has a connection for each."""
        if not self.postgres:
            self.db.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Holds the store's one write lock from the start, on either database, so what is read inside stays true."""
        with self._explaining_faults(), self.db.atomic() if self.postgres else self.db.atomic("IMMEDIATE"):
            yield

    def wait_for_lock_at_most(self, seconds: float) -> None:
        """For this thread. Past it, a write raises StoreError."""
        if self.postgres:
            self.postgres.thread.wait_seconds = seconds
        else:
            self.db.execute_sql(f"PRAGMA busy_timeout = {round(seconds * 1000)}")

    def rows(self, query: Any) -> list[Any]:
        """A query's rows as plain tuples, which is many times faster than building model objects."""
        with self._explaining_faults():
            return list(self.db.execute(query).fetchall())

    def execute(self, query: Any) -> int:
        """Run an update or a delete. Returns the number of rows changed."""
        with self._writing():
            return int(self.db.execute(query).rowcount)

    def insert(
        self, table: type[peewee.Model], rows: Sequence[tuple[Any, ...]], on_conflict: OnConflict = "fail"
    ) -> None:
        """Insert tuples in the order of the table's fields, leaving out an automatic id."""
        if not rows:
            return
        with self._writing():
            if self.postgres is None:
                self._insert_in_groups(table, rows, on_conflict)
            elif on_conflict == "fail":
                self.postgres.copy_in(table._meta.table_name, _columns(table), rows)
            else:
                self.postgres.execute_many(_insert_statement("INSERT", table, self.db.param, on_conflict), rows)

    def _insert_in_groups(self, table: Any, rows: Sequence[tuple[Any, ...]], on_conflict: OnConflict) -> None:
        """Other threads run while SQLite works on a statement, so each holds many rows."""
        cursor, start = self.db.cursor(), 0
        while left := len(rows) - start:
            # Powers of two, so that there are few statements to compile.
            count = min(_ROWS_PER_STATEMENT, 1 << left.bit_length() - 1)
            # OR FAIL leaves undoing to the transaction, which spares SQLite a journal for each statement.
            statement = _insert_statement("INSERT OR FAIL", table, self.db.param, on_conflict, count)
            cursor.execute(statement, list(chain.from_iterable(rows[start : start + count])))
            start += count

    def _writing(self) -> contextlib.AbstractContextManager[None]:
        # Inside a transaction, a savepoint for each statement would treble the round trips to a server.
        return self._explaining_faults() if self.db.in_transaction() else self.transaction()

    def _open_file(self, path: Path) -> None:
        pragmas = {"synchronous": "normal", "foreign_keys": "on", "secure_delete": "on"}
        self.db = peewee.SqliteDatabase(str(path), pragmas=pragmas, timeout=LOCK_WAIT_SECONDS)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The folder may be one that others can read. SQLite gives its log the same mode.
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(f"Cannot use the store at {path}: {error.strerror}. {_ELSEWHERE}") from None
        if not os.access(path.parent, os.W_OK):
            raise StoreError(f"Cannot use the store at {path}: its folder is read-only. {_ELSEWHERE}")
        # SQLite does not wait for the lock that this switch needs, and two first runs may start together.
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                self.db.execute_sql("PRAGMA journal_mode = wal")
                return
            except peewee.OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def _migrate(self) -> None:
        known = {path.stem for path in MIGRATIONS.glob("[0-9]*.py")}
        applied = set()
        if self.db.table_exists("schema_migration"):
            applied = {name for (name,) in self.db.execute_sql("SELECT name FROM schema_migration")}
        if applied - known:
            raise StoreError(f"The store at {self.location} was written by a newer Passbar. Upgrade to open it.")
        if known - applied:
            with postgres_driver_hidden():
                from playhouse.migrations import Runner

            with self.transaction():
                Runner(self.db, str(MIGRATIONS)).up()

    @contextlib.contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except peewee.IntegrityError:
            raise
        except sqlite3.IntegrityError as error:
            raise peewee.IntegrityError(str(error)) from error
        except DATABASE_ERRORS as error:
            raise StoreError(f"Cannot use the store at {self.location}: {_explained(error)}") from error


def _explained(error: BaseException) -> str:
    # SQLite itself undoes a transaction that fills the disk, and the rollback that then fails hides the cause.
    earlier = error.__context__
    while earlier:
        error, earlier = earlier if isinstance(earlier, sqlite3.Error) else error, earlier.__context__
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
    return f"{error}. {_ADVICE.get(name, _ELSEWHERE)}"


def _columns(table: Any) -> list[str]:
    return [field.column_name for field in table._meta.sorted_fields if not field.auto_increment]


@cache
def _insert_statement(verb: str, table: Any, placeholder: str, on_conflict: OnConflict, rows: int = 1) -> str:
    # Built once: peewee's insert_many spends longer building the statement than the database does running it.
    columns = [f'"{name}"' for name in _columns(table)]
    values = ", ".join([f"({', '.join([placeholder] * len(columns))})"] * rows)
    statement = f'{verb} INTO "{table._meta.table_name}" ({", ".join(columns)}) VALUES {values}'
    if on_conflict == "replace":
        keys = ", ".join(f'"{field.column_name}"' for field in table._meta.get_primary_keys())
        updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
        return f"{statement} ON CONFLICT ({keys}) DO UPDATE SET {updates}"
    return f"{statement} ON CONFLICT DO NOTHING" if on_conflict == "keep" else statement
