"""Criteria, labels, queues, failure modes and datasets."""

from typing import Any

from peewee import BooleanField, CompositeKey, DoubleField, IntegerField, Model, TextField


class Criteria(Model):
    name = TextField()
    version = IntegerField()
    body = TextField()

    class Meta:
        primary_key = CompositeKey("name", "version")


class SubjectSources(Model):
    subject = TextField()
    source = TextField(index=True)

    class Meta:
        table_name = "subject_sources"
        primary_key = CompositeKey("subject", "source")


class CurrentLabels(Model):
    subject = TextField()
    criterion = TextField(index=True)
    person = TextField()
    answer = TextField()
    version = IntegerField()
    queue = TextField()
    created_at = DoubleField()

    class Meta:
        table_name = "current_labels"
        primary_key = CompositeKey("subject", "criterion", "person")


class LabelEvents(Model):
    id = TextField(primary_key=True)

    class Meta:
        table_name = "label_events"


class Queues(Model):
    name = TextField(primary_key=True)
    created_at = DoubleField()
    body = TextField()


class QueueItems(Model):
    queue = TextField()
    position = IntegerField()
    subject = TextField(index=True)
    sample_id = TextField()
    source = TextField()
    verdict = TextField()
    people = IntegerField()

    class Meta:
        table_name = "queue_items"
        primary_key = CompositeKey("queue", "position")


class QueueHolds(Model):
    queue = TextField()
    subject = TextField()
    person = TextField()
    skipped = BooleanField()
    until = DoubleField()

    class Meta:
        table_name = "queue_holds"
        primary_key = CompositeKey("queue", "subject", "person")


class FailureModes(Model):
    name = TextField(primary_key=True)
    description = TextField()
    suggested_by = TextField()

    class Meta:
        table_name = "failure_modes"


class FailureExamples(Model):
    mode = TextField()
    subject = TextField()

    class Meta:
        table_name = "failure_examples"
        primary_key = CompositeKey("mode", "subject")


class DatasetCases(Model):
    hash = TextField(primary_key=True)
    body = TextField()

    class Meta:
        table_name = "dataset_cases"


class DatasetVersions(Model):
    name = TextField()
    version = IntegerField()
    body = TextField()
    members = TextField()

    class Meta:
        table_name = "dataset_versions"
        primary_key = CompositeKey("name", "version")


def up(migrator: Any, db: Any) -> None:
    tables = [
        Criteria,
        SubjectSources,
        CurrentLabels,
        LabelEvents,
        Queues,
        QueueItems,
        QueueHolds,
        FailureModes,
        FailureExamples,
        DatasetCases,
        DatasetVersions,
    ]
    with db.bind_ctx(tables):
        db.create_tables(tables)
