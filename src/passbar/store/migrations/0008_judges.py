"""Validations of judges, the outputs behind them, and the judges that each run used."""

from typing import Any

from peewee import CompositeKey, DoubleField, IntegerField, Model, TextField


class Validations(Model):
    id = TextField(primary_key=True)
    fingerprint = TextField(index=True)
    created_at = DoubleField()
    body = TextField()


class ValidationItems(Model):
    validation = TextField()
    position = IntegerField()
    subject = TextField()
    cell = TextField()
    body = TextField()

    class Meta:
        table_name = "validation_items"
        primary_key = CompositeKey("validation", "position")


class RunJudges(Model):
    run_id = TextField(primary_key=True)
    finished_at = DoubleField()
    body = TextField()

    class Meta:
        table_name = "run_judges"


def up(migrator: Any, db: Any) -> None:
    with db.bind_ctx([Validations, ValidationItems, RunJudges]):
        db.create_tables([Validations, ValidationItems, RunJudges])
