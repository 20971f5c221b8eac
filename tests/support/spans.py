"""OTLP/JSON requests, written briefly."""

import json
from pathlib import Path

CAPTURES = Path(__file__).parents[1] / "traces/captures"
PROTOBUF = {"Content-Type": "application/x-protobuf"}


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(item) for item in value]}}
    if isinstance(value, int) and not isinstance(value, bool):
        return {"intValue": str(value)}
    return {{str: "stringValue", bool: "boolValue", float: "doubleValue"}[type(value)]: value}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def span(trace=1, number=1, attributes=None, parent=None, start=0, end=100, **fields):
    """Times are milliseconds into one fixed day."""
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": "step",
        "startTimeUnixNano": str((1_790_000_000_000 + start) * 10**6),
        "endTimeUnixNano": str((1_790_000_000_000 + end) * 10**6),
        "attributes": pairs(attributes or {}),
    } | fields


def export(*spans, service="shop"):
    resource = {"attributes": pairs({"service.name": service})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": list(spans)}]}]}


def load(cli, *records, name="traces.jsonl"):
    """Import these records, and list what is then stored, newest first."""
    done = cli("traces", "import", cli.write(name, "".join(json.dumps(record) + "\n" for record in records)))
    assert done.code == 0, done.err
    return listed(cli)


def listed(cli, *options):
    done = cli("traces", "list", "--json", "--limit", 10_000, *options)
    assert done.code == 0, done.err
    return done.json
