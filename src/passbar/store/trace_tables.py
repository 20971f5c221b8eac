"""The tables behind traces. A trace is also a row of `samples`, under the same id, and its scores hang on that."""

from peewee import BigAutoField, BigIntegerField, CompositeKey, DoubleField, IntegerField, Model, TextField


class Traces(Model):
    """Narrow on purpose: a filter over a million spans reads no text."""

    number = BigAutoField()
    id = TextField(unique=True)
    project = TextField(index=True)
    started_at = DoubleField(index=True)
    # When its latest span was stored.
    received_at = DoubleField(index=True)
    latency_ms = DoubleField()
    session_id = TextField(null=True, index=True)
    user_id = TextField(null=True, index=True)
    model = TextField(null=True)
    cost = DoubleField(null=True)
    error = IntegerField()
    feedback = IntegerField()
    # 31 bits of a hash of the id, from which random samples are drawn.
    draw = BigIntegerField()
    # The outcomes of its latest scores, as trace_verdicts.py writes them.
    verdicts = TextField()


class TraceTexts(Model):
    number = BigIntegerField(primary_key=True)
    # JSON: the Trace.
    body = TextField()
    # What search looks through.
    words = TextField()

    class Meta:
        table_name = "trace_texts"


class Spans(Model):
    trace_id = TextField()
    id = TextField()
    # JSON: the Span, masked.
    body = TextField()

    class Meta:
        primary_key = CompositeKey("trace_id", "id")


class SpanLogs(Model):
    trace_id = TextField()
    # A hash of the record, so that one sent twice is stored once.
    id = TextField()
    received_at = DoubleField()
    # Its place in its request, which orders records whose clocks agree.
    position = IntegerField()
    # JSON: the Log, masked.
    body = TextField()

    class Meta:
        table_name = "span_logs"
        primary_key = CompositeKey("trace_id", "id")


class TraceFeedback(Model):
    trace_id = TextField()
    id = TextField()
    received_at = DoubleField()
    sentiment = IntegerField()
    # JSON: the Feedback, masked.
    body = TextField()

    class Meta:
        table_name = "trace_feedback"
        primary_key = CompositeKey("trace_id", "id")


class TraceCacheKeys(Model):
    """A judge's cached reply may quote the trace, so it is deleted with it."""

    trace_id = TextField()
    key = TextField()

    class Meta:
        table_name = "trace_cache_keys"
        primary_key = CompositeKey("trace_id", "key")


class TraceSettings(Model):
    name = TextField(primary_key=True)
    # JSON.
    value = TextField()

    class Meta:
        table_name = "trace_settings"
