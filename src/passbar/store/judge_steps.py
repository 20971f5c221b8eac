"""The evaluation steps that judges wrote from criteria. Unlike cached replies, they never expire."""

import time

import msgspec
from peewee import DoubleField, Model, TextField

from passbar.store.database import Store, pack

# A writer renews its claim while it waits for the judge, so an older claim is that of a process which died.
CLAIM_SECONDS = 10.0


class JudgeSteps(Model):
    key = TextField(primary_key=True)
    criteria = TextField()
    judge = TextField()
    name = TextField()
    # JSON: the steps. Null while the row is only a claim to write them.
    steps = TextField(null=True)
    touched_at = DoubleField()

    class Meta:
        table_name = "judge_steps"


class WrittenSteps(msgspec.Struct):
    name: str
    criteria: str
    judge: str
    steps: list[str]


def find_steps(store: Store, key: str) -> list[str] | None:
    rows = store.rows(JudgeSteps.select(JudgeSteps.steps).where(JudgeSteps.key == key, JudgeSteps.steps.is_null(False)))
    return msgspec.json.decode(rows[0][0], type=list[str]) if rows else None


def list_steps(store: Store) -> list[WrittenSteps]:
    """Newest first."""
    query = JudgeSteps.select(JudgeSteps.name, JudgeSteps.criteria, JudgeSteps.judge, JudgeSteps.steps)
    rows = store.rows(query.where(JudgeSteps.steps.is_null(False)).order_by(JudgeSteps.touched_at.desc()))
    return [WrittenSteps(name, criteria, judge, msgspec.json.decode(steps)) for name, criteria, judge, steps in rows]


def claim_steps(store: Store, key: str, criteria: str, judge: str, name: str) -> bool:
    """True for the one caller, among all processes, that is to write these steps."""
    store.insert(JudgeSteps, [(key, criteria, judge, name, None, 0.0)], on_conflict="keep")
    return _update_claim(store, key, JudgeSteps.touched_at < time.time() - CLAIM_SECONDS, touched_at=time.time())


def renew_claim(store: Store, key: str) -> None:
    _update_claim(store, key, touched_at=time.time())


def drop_claim(store: Store, key: str) -> None:
    _update_claim(store, key, touched_at=0.0)


def save_steps(store: Store, key: str, steps: list[str]) -> None:
    """The first steps that are saved stay."""
    _update_claim(store, key, steps=pack(steps), touched_at=time.time())


def _update_claim(store: Store, key: str, *conditions: object, **values: object) -> bool:
    query = JudgeSteps.update(**values).where(JudgeSteps.key == key, JudgeSteps.steps.is_null(), *conditions)
    return store.execute(query) > 0
