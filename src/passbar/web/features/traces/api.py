"""Reading and deleting traces as JSON."""

from typing import Annotated, Any

from msgspec import Meta

from passbar.accounts.activity import some_ids
from passbar.core.traces import Trace, canonical_id
from passbar.datasets.erasure import Forgotten, copies_of, forget
from passbar.store.trace_deletion import compact_store, delete_traces, is_compacted_at_once
from passbar.store.trace_queries import list_traces
from passbar.traces.export import describe
from passbar.traces.reading import read_detail
from passbar.web import access
from passbar.web.features.traces.scope import filter_of, trace_of
from passbar.web.routing import Request, delete, get, store_of

MOST_LISTED = 1000


@get("/api/traces", "read")
def traces(
    request: Request,
    limit: Annotated[int, Meta(ge=1, le=MOST_LISTED)] = 50,
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0,
) -> list[Trace]:
    found = list_traces(store_of(request), filter_of(request), limit, offset)
    if found:
        access.describe(request, "exported", some_ids("trace", [one.trace_id for one in found]))
    return found


@get("/api/traces/{reference:str}", "read")
def trace(request: Request, reference: str) -> dict[str, Any]:
    trace_id = trace_of(request, reference).trace_id
    access.describe(request, "exported", f"trace {trace_id}")
    return describe(read_detail(store_of(request), trace_id))


@delete("/api/traces/{reference:str}", "edit")
def delete_trace(request: Request, reference: str) -> dict[str, Any]:
    trace_id = trace_of(request, reference).trace_id
    access.describe(request, "deleted", f"trace {trace_id}")
    deleted, copies = delete_traces(store_of(request), [trace_id]), copies_of(store_of(request), [trace_id])
    warning = copies.warning() if copies.versions else None
    return {"deleted": deleted, "still_in_datasets": list(map(str, copies.versions)), "warning": warning}


@delete("/api/traces/{reference:str}/copies", "edit")
def erase_copies(request: Request, reference: str) -> Forgotten:
    """The dataset cases that were made from a trace, which may itself be gone."""
    store, trace_id = store_of(request), canonical_id(reference)
    access.describe(request, "deleted", f"dataset cases of trace {trace_id}")
    erased = forget(store, [trace_id])
    if is_compacted_at_once(store):
        compact_store(store)
    return erased


ROUTES = [traces, trace, delete_trace, erase_copies]
