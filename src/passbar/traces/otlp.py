"""OTLP request bodies, in protobuf or JSON, as spans and logs. A record that cannot be read is rejected alone."""

import base64
import math
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.core.surrogates import without_half_pairs
from passbar.core.text import excerpt
from passbar.core.traces import Event, Log, Span
from passbar.traces.batch import Batch

BODY_BYTES = 64 * limits.MB
_STATUS_ERROR = (2, "2", "STATUS_CODE_ERROR")
_HEX = re.compile(r"[0-9a-fA-F]*")
_MALFORMED = (ValueError, TypeError, AttributeError, KeyError, OverflowError, RecursionError)


class Undecodable(PassbarError):
    pass


class TooLarge(PassbarError):
    def __init__(self, most: int) -> None:
        super().__init__(f"The body is over the limit of {most // limits.MB} MB. Send smaller batches.")


def decompressed(body: bytes, encoding: str, most: int = BODY_BYTES) -> bytes:
    """Stops at the limit, so that a small body cannot unfold into a huge one."""
    if encoding in ("", "identity"):
        return body
    pieces, room = [], most
    while body:
        # 47 takes a gzip or a zlib header. A gzip stream may have several members.
        stream = zlib.decompressobj(47)
        try:
            pieces.append(stream.decompress(body, room + 1))
        except zlib.error as error:
            raise Undecodable(f"The body is not {encoding} data: {error}") from None
        if (room := room - len(pieces[-1])) < 0 or len(pieces) > 1000:
            raise TooLarge(most)
        if not stream.eof:
            raise Undecodable(f"The {encoding} data is cut off.")
        body = stream.unused_data
    return b"".join(pieces)


def _checked_id(value: str, digits: int, what: str) -> str:
    if len(value) != digits or not value.strip("0"):
        raise ValueError(f"its {what} id is not {digits} hex digits, or is all zeros")
    return value


def _parent_id(value: str) -> str:
    return _checked_id(value, 16, "parent") if value.strip("0") else ""


def _finite(number: float) -> float | str:
    return number if math.isfinite(number) else str(number)


def _proto_value(value: Any) -> Any:
    if text := value.string_value:
        return text
    match kind := value.WhichOneof("value"):
        case "array_value":
            return [_proto_value(item) for item in value.array_value.values]
        case "kvlist_value":
            return _proto_attributes(value.kvlist_value.values)
        case "bytes_value":
            # As text, since personal data in it could not be seen in any other form.
            return value.bytes_value.decode(errors="replace")
        case "double_value":
            return _finite(value.double_value)
    return getattr(value, kind) if kind else None


def _proto_attributes(pairs: Any) -> dict[str, Any]:
    return {pair.key: _proto_value(pair.value) for pair in pairs}


def _proto_span(span: Any, resource: dict[str, Any]) -> Span:
    return Span(
        _checked_id(span.trace_id.hex(), 32, "trace"),
        _checked_id(span.span_id.hex(), 16, "span"),
        _parent_id(span.parent_span_id.hex()),
        span.name,
        span.start_time_unix_nano,
        span.end_time_unix_nano,
        span.status.message if span.status.code in _STATUS_ERROR else None,
        _proto_attributes(span.attributes),
        [Event(event.name, event.time_unix_nano, _proto_attributes(event.attributes)) for event in span.events],
        resource,
    )


def _log(trace_id: str, span_id: str, event: Event, resource: dict[str, Any]) -> Log:
    event.name = event.name or str(event.attributes.get("event.name", ""))
    project = Span("", "", resource=resource).project
    return Log(_checked_id(trace_id, 32, "trace"), _checked_id(span_id, 16, "span"), event, project)


def _proto_log(record: Any, resource: dict[str, Any]) -> Log:
    at_ns = record.time_unix_nano or record.observed_time_unix_nano
    event = Event(record.event_name, at_ns, _proto_attributes(record.attributes), _proto_value(record.body))
    return _log(record.trace_id.hex(), record.span_id.hex(), event, resource)


def _json_id(value: str | None) -> str:
    """OTLP says hex. Senders that use protobuf's own JSON printer write base64."""
    value = value or ""
    return value.lower() if _HEX.fullmatch(value) else base64.b64decode(value, validate=True).hex()


def _json_time(record: dict[str, Any], name: str) -> int:
    try:
        if 0 <= (nanoseconds := int(record.get(name) or 0)) < 2**64:
            return nanoseconds
    except _MALFORMED:
        pass
    raise ValueError(f"its {name} is not a count of nanoseconds")


def _json_text(value: Any) -> str:
    if not isinstance(value, str | None):
        raise TypeError
    return value or ""


def _json_value(value: dict[str, Any] | None) -> Any:
    for kind, item in (value or {}).items():
        match kind:
            case "stringValue":
                return _json_text(item)
            case "boolValue":
                return bool(item)
            case "intValue":
                return int(item)
            case "doubleValue":
                return None if item is None else _finite(float(item))
            case "arrayValue":
                return [_json_value(inner) for inner in item.get("values") or ()]
            case "kvlistValue":
                return _json_attributes(item, "values")
            case "bytesValue":
                return base64.b64decode(item).decode(errors="replace")
    return None


def _json_attributes(record: dict[str, Any], name: str = "attributes") -> dict[str, Any]:
    try:
        return {_json_text(pair.get("key")): _json_value(pair.get("value")) for pair in record.get(name) or ()}
    except ValueError:
        # Python's message would repeat the value, which has not been masked.
        raise TypeError from None


def _json_span(span: dict[str, Any], resource: dict[str, Any]) -> Span:
    status = span.get("status") or {}
    return Span(
        _checked_id(_json_id(span.get("traceId")), 32, "trace"),
        _checked_id(_json_id(span.get("spanId")), 16, "span"),
        _parent_id(_json_id(span.get("parentSpanId"))),
        _json_text(span.get("name")),
        _json_time(span, "startTimeUnixNano"),
        _json_time(span, "endTimeUnixNano"),
        _json_text(status.get("message")) if status.get("code") in _STATUS_ERROR else None,
        _json_attributes(span),
        [
            Event(_json_text(event.get("name")), _json_time(event, "timeUnixNano"), _json_attributes(event))
            for event in span.get("events") or ()
        ],
        resource,
    )


def _json_log(record: dict[str, Any], resource: dict[str, Any]) -> Log:
    at_ns = _json_time(record, "timeUnixNano") or _json_time(record, "observedTimeUnixNano")
    event = Event(_json_text(record.get("eventName")), at_ns, _json_attributes(record), _json_value(record.get("body")))
    return _log(_json_id(record.get("traceId")), _json_id(record.get("spanId")), event, resource)


def _collect(records: Iterable[tuple[Any, dict[str, Any]]], read: Callable[..., Span | Log]) -> Batch:
    batch = Batch()
    for record, resource in records:
        try:
            part = read(record, resource)
        except _MALFORMED as error:
            batch.rejected.append(str(error) if type(error) is ValueError else "a field has the wrong type")
        else:
            batch.spans.append(part) if isinstance(part, Span) else batch.logs.append(part)
    return batch


def _json_records(request: Any, plural: str, leaf: str) -> Iterator[tuple[Any, dict[str, Any]]]:
    try:
        for group in request.get(f"resource{plural}") or ():
            resource = _json_attributes(group.get("resource") or {})
            for scope in group.get(f"scope{plural}") or ():
                yield from ((record, resource) for record in scope.get(leaf) or ())
    except _MALFORMED:
        raise Undecodable("The body is JSON, but not an OTLP request.") from None


def from_json_data(request: Any, logs: bool = False) -> Batch:
    if isinstance(request, dict) and request.keys() & {"resource_spans", "resource_logs"}:
        raise Undecodable("OTLP's JSON keys are in lowerCamelCase, as resourceSpans.")
    if logs:
        return _collect(_json_records(request, "Logs", "logRecords"), _json_log)
    return _collect(_json_records(request, "Spans", "spans"), _json_span)


def json_data(body: bytes) -> Any:
    # JavaScript's SDKs cut long values in the middle of an emoji, and half a pair would fail the whole batch.
    try:
        return msgspec.json.decode(without_half_pairs(body))
    except (ValueError, RecursionError) as error:
        raise Undecodable(f"This is not JSON: {excerpt(str(error))}") from None


def from_json(body: bytes, logs: bool = False) -> Batch:
    return from_json_data(json_data(body or b"{}"), logs)


def from_protobuf(body: bytes, logs: bool = False) -> Batch:
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    # These have the fields of the export requests, without the service definitions around them.
    try:
        groups = LogsData.FromString(body).resource_logs if logs else TracesData.FromString(body).resource_spans
    except DecodeError:
        raise Undecodable("The body is not an OTLP request in protobuf.") from None

    def records(group: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
        resource = _proto_attributes(group.resource.attributes)
        for scope in group.scope_logs if logs else group.scope_spans:
            yield from ((record, resource) for record in (scope.log_records if logs else scope.spans))

    return _collect((pair for group in groups for pair in records(group)), _proto_log if logs else _proto_span)
