"""The tables behind runs, as they are after the last migration. Columns marked JSON hold text."""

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
    # JSON: the Run record.
    body = TextField()
    # JSON: the suite as written. It can be large, so it is kept out of the record.
    source = TextField()

    class Meta:
        indexes = ((("suite", "started_at"), False),)


class Cases(Model):
    """Equal cases share a row, across runs."""

    hash = TextField(primary_key=True)
    title = TextField()
    # JSON: the Case, without its key and origin, which belong to a run.
    body = TextField()


class Samples(Model):
    id = TextField(primary_key=True)
    vars = TextField()
    prompt = TextField()
    # JSON: the Reply.
    reply = TextField()
    error = TextField(null=True)


class Cells(Model):
    """Narrow on purpose: filtering and comparing a large run reads no outputs."""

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
    # JSON: where the case was written.
    origin = TextField()

    class Meta:
        primary_key = CompositeKey("run_id", "row", "column")


class Scores(Model):
    """Append-only verdicts on samples, by code, judges and people."""

    id = BigAutoField()
    sample_id = TextField(index=True)
    # The check's place in its case, as "2" or "2.0". Null for a score that was added to the sample later.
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
    # JSON: the Score's other fields.
    extra = TextField()


class Cache(Model):
    key = TextField(primary_key=True)
    created_at = DoubleField()
    reply = TextField()
