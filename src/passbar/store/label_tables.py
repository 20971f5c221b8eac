"""The tables behind labels, queues and datasets. A subject is the id of the stored copy of a labelled output."""

from peewee import BooleanField, CompositeKey, DoubleField, IntegerField, Model, TextField


class Criteria(Model):
    """Append-only: an edit is a new version."""

    name = TextField()
    version = IntegerField()
    # JSON: the Criterion.
    body = TextField()

    class Meta:
        primary_key = CompositeKey("name", "version")


class SubjectSources(Model):
    subject = TextField()
    # "trace:ID" or "run:ID".
    source = TextField(index=True)

    class Meta:
        table_name = "subject_sources"
        primary_key = CompositeKey("subject", "source")


class CurrentLabels(Model):
    """Each person's latest answer. The scores table holds every answer that they ever gave."""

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
    """The changes already applied, so that one which a browser sends again is not applied twice."""

    id = TextField(primary_key=True)

    class Meta:
        table_name = "label_events"


class Queues(Model):
    name = TextField(primary_key=True)
    created_at = DoubleField()
    # JSON: the Queue.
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
    """An item that is on someone's screen or next in line there, or that they skipped."""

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
    # The model that proposed it. Empty for one that a person made or accepted.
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
    """Equal cases share a row, across versions and datasets."""

    hash = TextField(primary_key=True)
    # JSON: the DatasetCase.
    body = TextField()

    class Meta:
        table_name = "dataset_cases"


class DatasetVersions(Model):
    """Append-only."""

    name = TextField()
    version = IntegerField()
    # JSON: the Version.
    body = TextField()
    # JSON: each case's key and hash, in order.
    members = TextField()

    class Meta:
        table_name = "dataset_versions"
        primary_key = CompositeKey("name", "version")
