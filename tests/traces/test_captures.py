"""Bodies that real libraries sent give their expected values, however they are delivered."""

import gzip
import json
import random
import re

import pytest
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
from support.spans import CAPTURES, export, listed

EXPECTED = [json.loads(path.read_bytes()) for path in sorted(CAPTURES.glob("*.expected.json"))]
SAME = ("span_count", "session_id", "final_output", "model", "input_tokens", "output_tokens", "llm_calls", "error")


def whole(request):
    return [(request["path"], (CAPTURES / request["file"]).read_bytes(), request["headers"])]


def one_by_one(request):
    [(path, body, headers)] = whole(request)
    if not path.endswith(("traces", "logs")):
        return [(path, body, headers)]
    if headers.get("content-encoding") == "gzip":
        body, headers = gzip.decompress(body), {"content-type": headers["content-type"]}
    if "json" in headers["content-type"]:
        scopes = [scope for group in json.loads(body)["resourceSpans"] for scope in group["scopeSpans"]]
        return [(path, export(span), None) for scope in scopes for span in scope["spans"]]
    kind, word, leaf = (LogsData, "logs", "log_records") if path.endswith("logs") else (TracesData, "spans", "spans")
    return [
        (
            path,
            kind(
                **{f"resource_{word}": [{"resource": group.resource, f"scope_{word}": [{leaf: [record]}]}]}
            ).SerializeToString(),
            headers,
        )
        for group in getattr(kind.FromString(body), f"resource_{word}")
        for scope in getattr(group, f"scope_{word}")
        for record in getattr(scope, leaf)
    ]


@pytest.mark.parametrize("scattered", [False, True], ids=["as sent", "split, shuffled and repeated"])
def test_every_capture_gives_its_expected_values_and_leaves_no_personal_data(cli, site, scattered):
    cut = one_by_one if scattered else whole
    requests = [piece for capture in EXPECTED for request in capture["requests"] for piece in cut(request)]
    if scattered:
        requests *= 2
        random.Random(6).shuffle(requests)
    assert {site.post(*request).status for request in requests} == {200}

    stored = {trace["trace_id"]: trace for trace in listed(cli)}
    assert len(stored) == sum(capture["trace_count"] for capture in EXPECTED) >= 33
    for capture in EXPECTED:
        for expected in capture["traces"]:
            trace, library = stored[expected["trace_id"]], capture["requests"][0]["file"]
            assert {name: trace[name] for name in SAME} == {name: expected[name] for name in SAME}, library
            assert trace["cached_input_tokens"] == (expected["cached_input_tokens"] or 0), library
            assert [{"name": c["name"], "arguments": c["arguments"]} for c in trace["tool_calls"]] == expected[
                "tool_calls"
            ]
            planted = "|".join(map(re.escape, capture["pii"]))
            assert re.sub(r"\[\w+\]", "#", trace["user_input"]) == re.sub(planted, "#", expected["user_input"]), library
        first = site.get(f"/api/traces/{capture['traces'][0]['trace_id']}").json
        assert [turn["kind"] for turn in first["conversation"]] == ["system", "user", "retrieval", "tool", "assistant"]
        assert [document["id"] for document in first["documents"]] == ["policy-refunds", "policy-annual"]
        assert first["cost"] > 0

    files = cli.stored_bytes()
    assert b"INV-1042" in files
    assert [value for capture in EXPECTED for value in capture["pii"] if value.encode() in files] == []
    assert [trace["name"] for trace in listed(cli, "--feedback", "positive")] == ["handle_ticket"]
