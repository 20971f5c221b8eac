"""The store's connections to PostgreSQL. Each is lent to a thread for one query or one transaction."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import peewee
import psycopg
from psycopg.sql import SQL, Identifier

from passbar.store.database import LOCK_WAIT_SECONDS, StoreError
from passbar.store.postgres_url import read_url, without_password
from passbar.store.postgres_values import ADAPTERS, COLUMN_TYPES

# For each process. A server allows 100 in all unless it is told otherwise.
MOST_CONNECTIONS = 8
# How long a process that has been connected waits for the server to come back.
RESTART_SECONDS = 15
# A writer that falls silent, such as a laptop that is shut, loses the lock after this long.
SILENT_WRITER_SECONDS = 45
WRITE_LOCK = int.from_bytes(b"passbar")
_DEFAULTS = {"connect_timeout": 10, "fallback_application_name": "passbar", "keepalives_idle": 60}
# A run is read in pages while it is too new to have statistics. Left to guess, the planner reads all of it for each
# page, so it is kept to the indexes. And compiling a query takes longer than any of ours runs.
_PLANNING = "SET enable_seqscan = off; SET random_page_cost = 1.1; SET jit = off"

Connection = psycopg.Connection[Any]
Cursor = psycopg.Cursor[Any]


class _Thread(threading.local):
    # The connection of the thread's open transaction.
    connection: Connection | None = None
    wait_seconds: float = LOCK_WAIT_SECONDS


class Postgres(peewee.PostgresqlDatabase):
    """peewee writes the SQL. Its own connections are not used: they are one a thread, and stay dead once cut."""

    index_value_literals = True

    def __init__(self, url: str) -> None:
        self._settings: dict[str, Any] = _DEFAULTS | read_url(url) | {"client_encoding": "utf8"}
        self.location = without_password(self._settings)
        self.thread = _Thread()
        self._idle: list[Connection] = []
        self._turns = threading.BoundedSemaphore(MOST_CONNECTIONS)
        self._has_connected = False
        super().__init__(self.location, field_types=COLUMN_TYPES)

    def execute_sql(self, sql: str, params: Any = None) -> Cursor:
        with self._explaining_faults():
            if self.thread.connection:
                return self.thread.connection.execute(sql, params or ())
            # The cursor holds every row, so the connection is free at once.
            cursor = self._borrow_for(sql, params or ())
            self._give_back(cursor.connection)
            return cursor

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with self._explaining_faults():
            self._cursor_in_transaction().executemany(sql, rows)

    def copy_in(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        statement = SQL("COPY {} ({}) FROM STDIN").format(Identifier(table), SQL(", ").join(map(Identifier, columns)))
        with self._explaining_faults(), self._cursor_in_transaction().copy(statement) as copy:
            for row in rows:
                copy.write_row(row)

    def begin(self, isolation_level: Any = None) -> None:
        """Writers take turns, as on SQLite. At this isolation level, each sees all that the one before it wrote."""
        opening = (
            "BEGIN ISOLATION LEVEL READ COMMITTED;"
            f"SET LOCAL lock_timeout = {max(round(self.thread.wait_seconds * 1000), 1)};"
            f"SET LOCAL idle_in_transaction_session_timeout = '{SILENT_WRITER_SECONDS}s';"
            f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
        )
        with self._explaining_faults():
            self.thread.connection = self._borrow_for(opening, ()).connection

    def commit(self) -> None:
        try:
            # After a failed statement, COMMIT undoes the transaction and reports no error.
            if self.execute_sql("COMMIT").statusmessage != "COMMIT":
                raise self._fault("a write failed, so its whole transaction was undone")
        finally:
            self._end_transaction()

    def rollback(self) -> None:
        try:
            if self.thread.connection:
                # It fails when the connection is lost, and then the server has rolled back by itself.
                with contextlib.suppress(psycopg.Error):
                    self.thread.connection.rollback()
        finally:
            self._end_transaction()

    def close(self) -> bool:
        """Closes the connections that are not in use. The next query opens another."""
        while connection := self._take_idle():
            connection.close()
        return True

    def _cursor_in_transaction(self) -> Cursor:
        assert self.thread.connection, "writes belong in Store.transaction"
        return self.thread.connection.cursor()

    def _end_transaction(self) -> None:
        connection, self.thread.connection = self.thread.connection, None
        if connection:
            self._give_back(connection)

    def _take_idle(self) -> Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _borrow_for(self, sql: str, params: Any) -> Cursor:
        """Runs a read or a BEGIN, which is safe to repeat when an idle connection turns out to have been cut."""
        if not self._turns.acquire(timeout=self.thread.wait_seconds):
            raise self._fault(f"all {MOST_CONNECTIONS} connections of this process are busy")
        connection = None
        try:
            while connection := self._take_idle():
                try:
                    return connection.execute(sql, params)
                except psycopg.Error:
                    if not connection.broken:
                        raise
                    connection.close()
            connection = self._new_connection()
            return connection.execute(sql, params)
        except BaseException:
            self._give_back(connection)
            raise

    def _give_back(self, connection: Connection | None) -> None:
        if connection and connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.IDLE:
            self._idle.append(connection)
        elif connection:
            connection.close()
        self._turns.release()

    def _new_connection(self) -> Connection:
        patience = min(RESTART_SECONDS, self.thread.wait_seconds) if self._has_connected else 0
        deadline = time.monotonic() + patience
        while True:
            try:
                # Only batches are prepared: a plan that was made for an empty table would be kept as it grows.
                connection = psycopg.connect(
                    autocommit=True, prepare_threshold=sys.maxsize, context=ADAPTERS, **self._settings
                )
                break
            except psycopg.OperationalError as error:
                if time.monotonic() >= deadline:
                    advice = "Check that the server is running, and that the URL is right."
                    raise self._fault(_reason(error), advice) from None
                time.sleep(0.2)
        if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
            connection.close()
            raise self._fault(f"its encoding is {encoding}", "Make one with: createdb -E UTF8 -T template0")
        connection.execute(_PLANNING)
        self._has_connected = True
        return connection

    def _fault(self, reason: str, advice: str = "") -> StoreError:
        return StoreError(f"Cannot use the store at {self.location}: {reason}. {advice}".rstrip())

    @contextlib.contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except psycopg.IntegrityError as error:
            raise peewee.IntegrityError(_reason(error)) from error
        except psycopg.errors.LockNotAvailable as error:
            raise self._fault("another writer has kept it locked for too long") from error
        except psycopg.errors.InsufficientPrivilege as error:
            raise self._fault(_reason(error), "Its user should own the database.") from error
        except psycopg.Error as error:
            if self.thread.connection and self.thread.connection.broken:
                raise self._fault("the connection was lost during a write") from error
            raise self._fault(_reason(error)) from error


def _reason(error: psycopg.Error) -> str:
    """The first line only: the rest can quote a row."""
    return (error.diag.message_primary or str(error)).partition("\n")[0].rpartition("failed: ")[2].rstrip(". ")
