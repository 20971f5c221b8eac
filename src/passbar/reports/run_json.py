"""A run's totals as JSON, the same from a command and from the server."""

from typing import Any

import msgspec

from passbar.core.results import Run, Summary


def describe_run(run: Run, summary: Summary) -> dict[str, Any]:
    """A run as `--json` prints it."""
    columns = zip(run.column_names(), summary.columns, strict=True)
    return {
        "id": run.id,
        "suite": run.suite,
        "description": run.description,
        "git_commit": run.git_commit,
        "started_at": run.started_at,
        "finished_at": run.finished_at,
        "complete": run.complete,
        "planned_cells": run.planned_cells,
        "gate": run.gate,
        **msgspec.structs.asdict(summary),
        "columns": [{"name": name, **msgspec.structs.asdict(column)} for name, column in columns],
    }
