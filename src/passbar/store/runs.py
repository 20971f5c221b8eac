"""Saving and finding runs."""

from collections.abc import Iterator
from typing import Any

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.results import Run
from passbar.store.database import Store, pack
from passbar.store.tables import Runs

_decode_run = msgspec.json.Decoder(Run).decode


def create_run(store: Store, run: Run, source: dict[str, Any]) -> None:
    store.insert(Runs, [(run.id, run.suite, run.started_at, pack(run), pack(source))])


def update_run(store: Store, run: Run) -> None:
    store.execute(Runs.update(body=pack(run)).where(Runs.id == run.id))


def mark_alive(store: Store, run_id: str, until: float) -> None:
    for run in list_runs(store, Runs.id == run_id):
        if not run.complete:
            run.alive_until = until
            update_run(store, run)


def list_runs(store: Store, *conditions: Any, suite: str | None = None, limit: int | None = None) -> list[Run]:
    """Newest first."""
    query = Runs.select(Runs.body).order_by(Runs.started_at.desc()).limit(limit)
    for condition in conditions if suite is None else (*conditions, Runs.suite == suite):
        query = query.where(condition)
    return [_decode_run(body) for (body,) in store.rows(query)]


def find_run(store: Store, reference: str, suite: str | None = None) -> Run:
    """The run that `latest`, `previous`, an id or the start of an id names. `suite` narrows the first two."""
    if reference in ("latest", "previous"):
        wanted = 1 if reference == "latest" else 2
        runs = list_runs(store, suite=suite, limit=wanted)
        if len(runs) < wanted:
            scope = " of this suite" if suite else ""
            raise PassbarError(f"There is no {reference} run{scope} yet. `passbar eval` makes one.")
        return runs[-1]
    if not reference:
        raise PassbarError("The name of the run is empty. Give an id, `latest`, `previous` or a results file.")
    runs = list_runs(store, Runs.id == reference) or list_runs(store, Runs.id.startswith(reference), limit=2)
    if len(runs) != 1:
        trouble = "More than one run's id starts with" if runs else "No run has the id"
        raise PassbarError(f'{trouble} "{reference}". `passbar list` shows the ids.')
    return runs[0]


def run_source(store: Store, run_id: str) -> dict[str, Any]:
    [(source,)] = store.rows(Runs.select(Runs.source).where(Runs.id == run_id))
    return msgspec.json.decode(source, type=dict[str, Any])


def finished_before(store: Store, suite: str, moment: float) -> Iterator[Run]:
    """A suite's finished runs that started before a moment, newest first."""
    while runs := list_runs(store, Runs.started_at < moment, suite=suite, limit=5):
        yield from (run for run in runs if run.complete)
        moment = runs[-1].started_at
