"""Evaluation steps for G-Eval criteria. The judge writes them once and they are stored, so that it cannot drift."""

import asyncio
import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from passbar.checks.base import Trial
from passbar.checks.itemised import list_items
from passbar.core.files import home
from passbar.core.hashing import digest
from passbar.core.plan import ProviderSpec

if TYPE_CHECKING:
    from passbar.store.database import Store

INSTRUCTIONS = """\
Someone will assess many outputs of a software system against the criteria below, and will see the listed fields \
each time. Write three to five steps for them to follow. Each step is one sentence that says what to look at and \
what counts for or against. Cover all of the criteria, add no requirement, and mention no scores.

Answer with a single JSON object and nothing else: {"steps": ["...", "..."]}"""
POLL_SECONDS = 0.05

# Steps that are being written, so that cases which need the same ones share a call, and its failure.
_under_way: dict[tuple[int, str], asyncio.Task[list[str]]] = {}


class Lender(Protocol):
    """Stands in for the store, in a process that has none."""

    def stored_steps(self, key: str) -> list[str] | None: ...
    async def steps_for(self, trial: Trial, criteria: str, fields: Sequence[str]) -> list[str]: ...


lender: Lender | None = None


@lru_cache(maxsize=4)
def _store_at(folder: Path, url: str | None) -> "Store":
    from passbar.store.database import Store

    return Store.open()


def _store() -> "Store":
    """Always the user's own store: a run that is not kept must still be judged by the same steps."""
    return _store_at(home(), os.environ.get("PASSBAR_DATABASE_URL"))


def steps_key(criteria: str, fields: Sequence[str], judge: ProviderSpec) -> str:
    return digest([criteria, fields, judge.identity])


def stored_steps(criteria: str, fields: Sequence[str], judge: ProviderSpec) -> list[str] | None:
    if lender:
        return lender.stored_steps(steps_key(criteria, fields, judge))
    try:
        return list(_written(_store(), steps_key(criteria, fields, judge)))
    except LookupError:
        return None


@lru_cache(maxsize=1024)
def _written(store: "Store", key: str) -> tuple[str, ...]:
    """Each score asks, and stored steps never change. Their absence is raised, so that it is not remembered."""
    from passbar.store.judge_steps import find_steps

    if steps := find_steps(store, key):
        return tuple(steps)
    raise LookupError(key)


async def steps_for(trial: Trial, criteria: str, fields: Sequence[str]) -> list[str]:
    assert trial.check.judge
    if lender:
        return stored_steps(criteria, fields, trial.check.judge) or await lender.steps_for(trial, criteria, fields)
    key = steps_key(criteria, fields, trial.check.judge)
    shared = id(trial.runtime), key
    if shared not in _under_way:
        if steps := stored_steps(criteria, fields, trial.check.judge):
            return steps
        _under_way[shared] = asyncio.create_task(_write_once(trial, key, criteria, fields))
        _under_way[shared].add_done_callback(lambda _: _under_way.pop(shared))
    return await asyncio.shield(_under_way[shared])


async def _write_once(trial: Trial, key: str, criteria: str, fields: Sequence[str]) -> list[str]:
    from passbar.store import judge_steps

    assert trial.check.judge
    store, redact = _store(), trial.runtime.secrets.redact
    about = redact([criteria, trial.check.judge.name, trial.check.metric or trial.check.type])
    material = f"Criteria:\n{criteria}\n\nFields: {', '.join(fields)}"
    while not (steps := judge_steps.find_steps(store, key)):
        if not judge_steps.claim_steps(store, key, *about):
            await asyncio.sleep(POLL_SECONDS)
            continue
        writing = asyncio.create_task(list_items(trial, INSTRUCTIONS, material, "steps"))
        try:
            while (await asyncio.wait([writing], timeout=judge_steps.CLAIM_SECONDS / 4))[1]:
                judge_steps.renew_claim(store, key)
            judge_steps.save_steps(store, key, redact(writing.result()))
        finally:
            writing.cancel()
            judge_steps.drop_claim(store, key)
    return steps
