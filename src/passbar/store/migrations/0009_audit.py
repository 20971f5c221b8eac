"""The findings of each suite's latest audit."""

from typing import Any

from peewee import CompositeKey, IntegerField, Model, TextField


class Findings(Model):
    suite = TextField()
    subject = TextField()
    position = IntegerField()
    body = TextField()

    class Meta:
        primary_key = CompositeKey("suite", "subject", "position")


def up(migrator: Any, db: Any) -> None:
    with db.bind_ctx([Findings]):
        db.create_tables([Findings])
