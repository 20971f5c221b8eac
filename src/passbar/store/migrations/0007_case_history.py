"""Find one case in a run without reading the whole run, for a case's history."""

from typing import Any

from peewee import SqliteDatabase


def up(migrator: Any, db: Any) -> None:
    # PostgreSQL takes a new run for a single row, and would then read it through any index that starts with its id.
    first, second = ("run_id", "case_key") if isinstance(db, SqliteDatabase) else ("case_key", "run_id")
    db.execute_sql(f'CREATE INDEX IF NOT EXISTS "cells_{first}_{second}" ON "cells" ("{first}", "{second}")')
