"""The evaluation steps that judges wrote from criteria."""

from typing import Any

from peewee import DoubleField, Model, TextField


class JudgeSteps(Model):
    key = TextField(primary_key=True)
    criteria = TextField()
    judge = TextField()
    name = TextField()
    steps = TextField(null=True)
    touched_at = DoubleField()

    class Meta:
        table_name = "judge_steps"


def up(migrator: Any, db: Any) -> None:
    with db.bind_ctx([JudgeSteps]):
        db.create_tables([JudgeSteps])
