"""A run's totals as JSON, the same from a command and from the server."""

from collections.abc import Sequence
from typing import Any

import msgspec

from passbar.core.results import Counts, Run, Summary


def describe_run(run: Run, summary: Summary) -> dict[str, Any]:
    """A run as `--json` prints it."""
    return describe_counts(run, summary, summary.columns)


def describe_counts(run: Run, total: Counts, by_column: Sequence[Counts]) -> dict[str, Any]:
    columns = zip(run.column_names(), by_column, strict=True)
    return {
        "id": run.id,
        "suite": run.suite,
        "description": run.description,
        "git_commit": run.git_commit,
        "started_at": run.started_at,
        "finished_at": run.finished_at,
        "complete": run.complete,
        "state": run.state,
        "planned_cells": run.planned_cells,
        "gate": run.gate,
        **msgspec.structs.asdict(total),
        "columns": [{"name": name, **msgspec.structs.asdict(column)} for name, column in columns],
    }
