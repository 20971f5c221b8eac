"""Receiving OTLP over HTTP, and feedback. A 200 is sent only once the data is committed."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.responses import Response

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.store.database import Store, StoreError, pack
from passbar.traces import otlp
from passbar.traces.batch import Batch
from passbar.traces.feedback import feedback_batch
from passbar.traces.ingest import explain, ingest
from passbar.traces.messages import first, listed
from passbar.traces.retention import apply_retention
from passbar.web.features.traces.scope import allowed_projects
from passbar.web.routing import Request, post

JSON, PROTOBUF = "application/json", "application/x-protobuf"
OPEN_REQUESTS = 256
HELD_BYTES = 2 * otlp.BODY_BYTES
# Exporters give up after 10 s in all, so a refusal must come while there is time left to retry.
WAIT_SECONDS = 4
RETENTION_EVERY_SECONDS = 3600
FEEDBACK_BYTES = 8 * limits.MB
# The receiver counts the bytes itself, so that its refusals are in the sender's format.
_RAW: dict[str, Any] = {"body_bytes": None}
_log = logging.getLogger("passbar.web")


def _busy(reason: str = "Passbar is busy. Nothing was lost if you send this again.") -> HTTPException:
    return HTTPException(503, reason, headers={"Retry-After": "1"})


class Intake:
    """One thread stores what arrives, in order. Its queue is bounded, and a full one pushes back."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.thread = ThreadPoolExecutor(1, "intake")
        self._open = self._held = 0

    async def take(self, request: Request, decode: Callable[[bytes], Batch], most: int = otlp.BODY_BYTES) -> list[str]:
        """Store a request's body. Returns the reasons for what was rejected."""
        encoding = request.headers.get("content-encoding", "").strip().lower()
        if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
            raise HTTPException(415, "Compress the body with gzip or deflate, or not at all.")
        body = bytearray()
        self._open += 1
        try:
            async for chunk in request.stream():
                body += chunk
                self._held += len(chunk)
                if max(len(body), request.content_length) > most:
                    raise otlp.TooLarge(most)
                if self._open > OPEN_REQUESTS or self._held > HELD_BYTES:
                    raise _busy()
            deadline, projects = time.monotonic() + WAIT_SECONDS, allowed_projects(request)

            def work() -> list[str]:
                if time.monotonic() > deadline:
                    raise _busy()
                self._store.wait_for_lock_at_most(WAIT_SECONDS)
                return ingest(self._store, decode(otlp.decompressed(bytes(body), encoding, most)), projects)

            return await asyncio.get_running_loop().run_in_executor(self.thread, work)
        except StoreError as error:
            raise _busy(str(error)) from None
        except PassbarError as error:
            # Anything else, such as a missing model for names, is ours to mend, and the sender should try again.
            status = {otlp.TooLarge: 413, otlp.Undecodable: 400}.get(type(error))
            raise (HTTPException(status, str(error)) if status else _busy(str(error))) from None
        finally:
            self._open -= 1
            self._held -= len(body)


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    async def expire_old_traces() -> None:
        while True:
            try:
                await asyncio.to_thread(apply_retention, app.state.store)
            except Exception:
                _log.exception("Old traces could not be deleted. The next try is in an hour.")
            await asyncio.sleep(RETENTION_EVERY_SECONDS)

    app.state.intake = intake = Intake(app.state.store)
    expiring = asyncio.create_task(expire_old_traces())
    try:
        yield
    finally:
        expiring.cancel()
        intake.thread.shutdown(wait=False, cancel_futures=True)


def _intake(request: Request) -> Intake:
    intake: Intake = request.app.state.intake
    return intake


def _media_type(request: Request) -> str:
    return JSON if request.media_type == JSON else PROTOBUF


def _accepted(rejected: list[str], media_type: str, logs: bool) -> bytes:
    if media_type == JSON:
        count = "rejectedLogRecords" if logs else "rejectedSpans"
        partly = {"partialSuccess": {count: str(len(rejected)), "errorMessage": explain(rejected)}}
        return pack(partly if rejected else {}).encode()
    if not rejected:
        return b""
    from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as service

    # On the wire, the answer about logs is the same message.
    partial = service.ExportTracePartialSuccess(rejected_spans=len(rejected), error_message=explain(rejected))
    return bytes(service.ExportTraceServiceResponse(partial_success=partial).SerializeToString())


def _refused(message: str, media_type: str) -> bytes:
    if media_type == JSON:
        return pack({"message": message}).encode()
    from google.rpc.status_pb2 import Status

    return bytes(Status(message=message).SerializeToString())


async def _export(request: Request, logs: bool) -> Response:
    media_type = _media_type(request)
    decode = otlp.from_json if media_type == JSON else otlp.from_protobuf
    try:
        if request.media_type not in (JSON, PROTOBUF, "application/protobuf"):
            raise HTTPException(415, f"Send {PROTOBUF} or {JSON}.")
        rejected = await _intake(request).take(request, lambda body: decode(body, logs))
    except HTTPException as refusal:
        body = _refused(refusal.detail, media_type)
        return Response(body, status_code=refusal.status_code, media_type=media_type, headers=refusal.headers)
    return Response(_accepted(rejected, media_type, logs), media_type=media_type)


@post(["/v1/traces", "/api/public/otel/v1/traces", "/otel/v1/traces"], "ingest", **_RAW)
async def receive_spans(request: Request) -> Response:
    return await _export(request, logs=False)


@post(["/v1/logs", "/api/public/otel/v1/logs"], "ingest", **_RAW)
async def receive_logs(request: Request) -> Response:
    return await _export(request, logs=True)


@post(["/v1/metrics", "/api/public/otel/v1/metrics"], "ingest", **_RAW)
async def drop_metrics(request: Request) -> Response:
    """Traceloop's SDK sends metrics unasked, and would log an error every minute for a 404."""
    async for _ in request.stream():
        pass
    return Response(_accepted([], _media_type(request), logs=False), media_type=_media_type(request))


@post(["/api/feedback", "/api/public/scores"], "ingest", **_RAW)
async def receive_feedback(request: Request) -> dict[str, Any]:
    records: list[Any] = []

    def decode(body: bytes) -> Batch:
        records.extend(listed(otlp.json_data(body)))
        return feedback_batch(records)

    rejected = await _intake(request).take(request, decode, FEEDBACK_BYTES)
    if rejected and len(rejected) == len(records):
        raise HTTPException(400, explain(rejected))
    # Langfuse's client expects an id.
    given_id = first(records[0], "id") if records else None
    return {"id": given_id or "", "stored": len(records) - len(rejected), "rejected": rejected}


@post("/api/public/ingestion", "ingest", status_code=207, **_RAW)
async def receive_langfuse_events(request: Request) -> dict[str, Any]:
    """Where version 3 of Langfuse's SDK sends its scores."""
    answer: dict[str, Any] = {"successes": [], "errors": []}

    def decode(body: bytes) -> Batch:
        batch = Batch()
        for event in listed(first(otlp.json_data(body), "batch")):
            is_score = first(event, "type") == "score-create"
            read = feedback_batch([event.get("body")]) if is_score else Batch(rejected=["only scores are taken here"])
            batch.feedback += read.feedback
            outcome = {"status": 400, "message": read.rejected[0]} if read.rejected else {"status": 201}
            answer["errors" if read.rejected else "successes"].append({"id": first(event, "id"), **outcome})
        return batch

    if rejected := await _intake(request).take(request, decode, FEEDBACK_BYTES):
        raise HTTPException(400, explain(rejected))
    return answer


ROUTES = [receive_spans, receive_logs, drop_metrics, receive_feedback, receive_langfuse_events]
