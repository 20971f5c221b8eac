"""Find one case in a run without reading the whole run, for a case's history."""

from typing import Any


def up(migrator: Any, db: Any) -> None:
    db.execute_sql('CREATE INDEX IF NOT EXISTS "cells_run_id_case_key" ON "cells" ("run_id", "case_key")')
