"""Runs, their cases, samples, cells and scores, and the cache."""

from typing import Any

from peewee import (
    BigAutoField,
    BooleanField,
    CompositeKey,
    DoubleField,
    IntegerField,
    Model,
    TextField,
)


class Runs(Model):
    id = TextField(primary_key=True)
    suite = TextField()
    started_at = DoubleField()
    body = TextField()
    source = TextField()

    class Meta:
        indexes = ((("suite", "started_at"), False),)


class Cases(Model):
    hash = TextField(primary_key=True)
    title = TextField()
    body = TextField()


class Samples(Model):
    id = TextField(primary_key=True)
    vars = TextField()
    prompt = TextField()
    reply = TextField()
    error = TextField(null=True)


class Cells(Model):
    run_id = TextField()
    row = IntegerField()
    column = IntegerField()
    repeat = IntegerField()
    case_key = TextField()
    case_hash = TextField()
    sample_id = TextField(index=True)
    mandatory = BooleanField()
    outcome = TextField()
    score = DoubleField()
    cost = DoubleField(null=True)
    latency_ms = DoubleField()
    reason = TextField()
    named_scores = TextField()
    origin = TextField()

    class Meta:
        primary_key = CompositeKey("run_id", "row", "column")


class Scores(Model):
    id = BigAutoField()
    sample_id = TextField(index=True)
    path = TextField(null=True)
    created_at = DoubleField()
    name = TextField()
    outcome = TextField()
    value = DoubleField()
    author_kind = TextField()
    author = TextField()
    fingerprint = TextField()
    model = TextField(null=True)
    reason = TextField()
    extra = TextField()


class Cache(Model):
    key = TextField(primary_key=True)
    created_at = DoubleField()
    reply = TextField()


def up(migrator: Any, db: Any) -> None:
    tables = [Runs, Cases, Samples, Cells, Scores, Cache]
    with db.bind_ctx(tables):
        db.create_tables(tables)
