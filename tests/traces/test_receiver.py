import base64
import gzip
import json
import zlib
from http.client import HTTPConnection

from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)
from support.spans import PROTOBUF, export, listed, pairs, span

from passbar.store.database import Store
from passbar.traces import otlp
from passbar.traces.ingest import ingest
from passbar.traces.masking import Masker
from passbar.web.features.traces.receiver import OPEN_REQUESTS

JSON = {"Content-Type": "application/json"}


def test_personal_data_is_masked_wherever_it_is_nested(cli, site):
    email = "pat@example.com"
    attributes = {
        "app": {"people": [{"mail": email, email: 1}]},
        "user.id": email,
        "raw": json.dumps(json.dumps([email])),
    }
    events = [{"name": f"mailed {email}", "attributes": pairs({"to": [email], "card": 4111111111111111})}]
    sent = span(1, 1, attributes, name=f"GET /{email}", events=events, status={"code": 2, "message": f"no {email}"})
    sent["attributes"].append({"key": "blob", "value": {"bytesValue": base64.b64encode(email.encode()).decode()}})
    record = {"traceId": sent["traceId"], "spanId": sent["spanId"], "body": {"stringValue": email}}
    answers = [
        site.post("/v1/traces", export(sent, service=email)),
        site.post("/v1/logs", {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}),
        site.post(
            "/api/feedback", {"trace_id": sent["traceId"], "id": email, "name": email, "value": email, "comment": email}
        ),
    ]
    assert [answer.status for answer in answers] == [200] * 3
    assert len(listed(cli, "--user", email)) == 1
    files = cli.stored_bytes()
    assert [text for text in (b"pat@", b"4111111111111111", base64.b64encode(email.encode())) if text in files] == []


def test_a_span_that_cannot_be_masked_is_not_stored(cli, monkeypatch):
    mask = Masker.text
    monkeypatch.setattr(Masker, "text", lambda self, text, *rest: int(text) if "@" in text else mask(self, text, *rest))
    with Store.open() as store:
        rejected = ingest(store, otlp.from_json_data(export(span(1, 1, {"to": "pat@example.com"}), span(2))))
    assert rejected == ["it could not be masked (ValueError)"]
    assert (len(listed(cli)), b"pat@" in cli.stored_bytes()) == (1, False)


def test_one_bad_span_does_not_lose_the_others(cli, site):
    answer = site.post("/v1/traces", export(span(1), span(2, startTimeUnixNano="soon"), span(3)))
    assert (answer.status, answer.json["partialSuccess"]["rejectedSpans"]) == (200, "1")
    assert "startTimeUnixNano" in answer.json["partialSuccess"]["errorMessage"]

    spans = [{"trace_id": b"a" * 16, "span_id": b"b" * 8}, {"trace_id": b"short", "span_id": b"b" * 8}]
    body = ExportTraceServiceRequest(resource_spans=[{"scope_spans": [{"spans": spans}]}]).SerializeToString()
    answer = site.post("/v1/traces", zlib.compress(body), PROTOBUF | {"Content-Encoding": "deflate"})
    assert ExportTraceServiceResponse.FromString(answer.body).partial_success.rejected_spans == 1

    halved_emoji = export(span(4, 1, {"input.value": "cut \ud83d"}))
    assert site.post("/v1/traces", halved_emoji).json == {}
    assert sorted(trace["trace_id"][-2:] for trace in listed(cli)) == ["01", "03", "04", "61"]


def test_refusals_are_in_the_senders_format(site):
    assert (site.post("/v1/traces", b"", PROTOBUF).body, site.post("/v1/logs", {}).json) == (b"", {})
    garbage = site.post("/v1/traces", b"\xff\xff", PROTOBUF)
    assert (garbage.status, "not an OTLP request" in Status.FromString(garbage.body).message) == (400, True)
    zipped = JSON | {"Content-Encoding": "gzip"}
    refusals = [
        (b"{", JSON), (b"[1]", JSON), (b"plain", zipped), (gzip.compress(b"{}")[:-9], zipped),
        (gzip.compress(bytes(otlp.BODY_BYTES + 1), 1), zipped), (b"{}", JSON | {"Content-Encoding": "br"}),
    ]  # fmt: skip
    answers = [site.post("/v1/traces", *refusal) for refusal in refusals]
    assert [answer.status for answer in answers] == [400, 400, 400, 400, 413, 415]
    assert all(answer.json["message"] for answer in answers)
    assert site.post("/v1/traces", b"{}", {"Content-Type": "text/plain"}).status == 415


def test_a_busy_store_pushes_back_and_a_retry_succeeds(cli, site):
    with Store.open() as holder, holder.transaction():
        answer = site.post("/v1/traces", export(span()))
        assert (answer.status, answer.headers["Retry-After"], listed(cli)) == (503, "1", [])
    assert (site.post("/v1/traces", export(span())).status, len(listed(cli))) == (200, 1)


def test_a_full_queue_pushes_back_instead_of_growing(cli, site):
    body = json.dumps(export(span())).encode()
    connections = [HTTPConnection("127.0.0.1", site.port) for _ in range(OPEN_REQUESTS + 10)]
    with Store.open() as holder, holder.transaction():
        for connection in connections:
            connection.request("POST", "/v1/traces", body, JSON)
        assert connections[-1].getresponse().status == 503
    assert {connection.getresponse().status for connection in connections[:-1]} == {200, 503}
    for connection in connections:
        connection.close()


def test_feedback_may_come_first_and_be_changed(cli, site):
    key = f"{1:032x}"
    assert site.post("/api/feedback", {"trace_id": key, "id": "vote", "value": False}).json["stored"] == 1
    site.post("/v1/traces", export(span(1)))
    assert listed(cli)[0]["feedback"] == -1
    event = {"id": "e", "type": "score-create", "body": {"traceId": key, "id": "vote", "name": "stars", "value": 5}}
    assert site.post("/api/public/ingestion", {"batch": [event]}).json["successes"] == [{"id": "e", "status": 201}]
    assert listed(cli)[0]["feedback"] == 1
    assert cli("traces", "feedback", key, "down", "--comment", "wrong").out == "Recorded negative feedback.\n"
    assert listed(cli)[0]["feedback"] == -1
    assert "trace_id" in site.post("/api/feedback", {"value": 1}).json["error"]


def test_a_sender_limited_to_one_project_cannot_write_to_another(cli):
    with Store.open() as store:
        ingest(store, otlp.from_json_data(export(span(1), service="theirs")))
        ours = otlp.from_json_data(export(span(1, 2), span(2), service="ours"))
        ours.add(otlp.from_json_data(export(span(3), service="theirs")))
        assert len(ingest(store, ours, projects=("ours",))) == 2
    assert sorted((trace["project"], trace["span_count"]) for trace in listed(cli)) == [("ours", 1), ("theirs", 1)]
