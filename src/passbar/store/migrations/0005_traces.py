"""Traces, their spans, logs and feedback, and the search index."""

from typing import Any

from peewee import (
    BigAutoField,
    BigIntegerField,
    CompositeKey,
    DoubleField,
    IntegerField,
    Model,
    SqliteDatabase,
    TextField,
)


class Traces(Model):
    number = BigAutoField()
    id = TextField(unique=True)
    project = TextField(index=True)
    started_at = DoubleField(index=True)
    received_at = DoubleField(index=True)
    latency_ms = DoubleField()
    session_id = TextField(null=True, index=True)
    user_id = TextField(null=True, index=True)
    model = TextField(null=True)
    cost = DoubleField(null=True)
    error = IntegerField()
    feedback = IntegerField()
    draw = BigIntegerField()


class TraceTexts(Model):
    number = BigIntegerField(primary_key=True)
    body = TextField()
    words = TextField()

    class Meta:
        table_name = "trace_texts"


class Spans(Model):
    trace_id = TextField()
    id = TextField()
    body = TextField()

    class Meta:
        primary_key = CompositeKey("trace_id", "id")


class SpanLogs(Model):
    trace_id = TextField()
    id = TextField()
    received_at = DoubleField()
    position = IntegerField()
    body = TextField()

    class Meta:
        table_name = "span_logs"
        primary_key = CompositeKey("trace_id", "id")


class TraceFeedback(Model):
    trace_id = TextField()
    id = TextField()
    received_at = DoubleField()
    sentiment = IntegerField()
    body = TextField()

    class Meta:
        table_name = "trace_feedback"
        primary_key = CompositeKey("trace_id", "id")


class TraceCacheKeys(Model):
    trace_id = TextField()
    key = TextField()

    class Meta:
        table_name = "trace_cache_keys"
        primary_key = CompositeKey("trace_id", "key")


class TraceSettings(Model):
    name = TextField(primary_key=True)
    value = TextField()

    class Meta:
        table_name = "trace_settings"


def up(migrator: Any, db: Any) -> None:
    tables = [Traces, TraceTexts, Spans, SpanLogs, TraceFeedback, TraceCacheKeys, TraceSettings]
    with db.bind_ctx(tables):
        db.create_tables(tables)
    # Partial, so that the scores of runs, which have a path, cost no more to write.
    db.execute_sql("CREATE INDEX scores_added ON scores (sample_id, name, id, outcome, path) WHERE path IS NULL")
    db.execute_sql("CREATE INDEX scores_added_outcome ON scores (outcome, name, sample_id, path) WHERE path IS NULL")
    if isinstance(db, SqliteDatabase):
        db.execute_sql(
            "CREATE VIRTUAL TABLE trace_search USING fts5(words, content='trace_texts', content_rowid='number',"
            " columnsize=0, tokenize='porter unicode61 remove_diacritics 2')"
        )
    else:
        db.execute_sql('CREATE TABLE trace_search (number BIGINT PRIMARY KEY, terms TEXT COLLATE "C" NOT NULL)')
        db.execute_sql("CREATE INDEX trace_search_terms ON trace_search USING gin (string_to_array(terms, ' '))")
