"""The list of traces, one trace, and a whole conversation."""

import os
from typing import Annotated
from urllib.parse import urlencode

from msgspec import Meta
from starlette.exceptions import HTTPException

from passbar.core.errors import PassbarError
from passbar.core.traces import Trace, TraceFilter
from passbar.store.trace_queries import count_traces, latest_scores, list_traces, project_names, trace_ids
from passbar.traces.reading import read_detail, read_details
from passbar.web.arguments import Named
from passbar.web.features.traces.charts import chart_data
from passbar.web.features.traces.scope import allowed_projects, filter_of, trace_of
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, store_of

PAGE_TRACES = 50
CONVERSATION_TRACES = 200
PageNumber = Annotated[int, Meta(ge=1, le=10**7), Named("page")]


def _query(request: Request, *without: str) -> dict[str, str]:
    return {name: value for name, value in request.query_params.items() if value and name not in without}


def _conversations(request: Request, wanted: TraceFilter, number: int) -> list[list[Trace]]:
    """A page of traces, with the turns of each conversation together and in the order they were spoken."""
    groups: dict[tuple[str, str], list[Trace]] = {}
    for trace in list_traces(store_of(request), wanted, PAGE_TRACES, (number - 1) * PAGE_TRACES):
        groups.setdefault((trace.project, trace.session_id or trace.trace_id), []).append(trace)
    return [sorted(group, key=lambda trace: trace.started_at) for group in groups.values()]


@get("/traces", "read")
def trace_list(request: Request, number: PageNumber = 1) -> Page:
    store, allowed, problem = store_of(request), allowed_projects(request), None
    try:
        wanted = filter_of(request)
    except PassbarError as error:
        wanted, problem = TraceFilter(ids=()), str(error)
    groups = _conversations(request, wanted, number)
    projects = [name for name in project_names(store) if allowed is None or name in allowed]
    return page(
        request,
        "traces/list.html",
        400 if problem else 200,
        groups=groups,
        scores=latest_scores(store, [trace.trace_id for group in groups for trace in group]),
        total=count_traces(store, wanted),
        number=number,
        size=PAGE_TRACES,
        projects=projects,
        problem=problem,
        typed=_query(request, "page"),
        fresh_seed=int.from_bytes(os.urandom(2)),
    )


@get("/traces/charts", "read")
def trace_charts(request: Request) -> Page:
    """Fetched apart from the list, which then never waits for sums over every trace."""
    charts = chart_data(store_of(request), filter_of(request), _query(request, "page", "sample", "seed"))
    return page(request, "traces/charts.html", charts=charts)


@get("/traces/conversation", "read")
def whole_conversation(request: Request, session: str) -> Page:
    store = store_of(request)
    ids = trace_ids(store, filter_of(request), CONVERSATION_TRACES) if session else []
    if not ids:
        raise HTTPException(404, "No conversation has this id. It may have been deleted.")
    details = read_details(store, ids[::-1])
    return page(request, "traces/session.html", details=details, is_cut=len(ids) == CONVERSATION_TRACES)


@get("/traces/{reference:str}", "read")
def one_trace(request: Request, reference: str, number: PageNumber = 1) -> Page:
    store, trace = store_of(request), trace_of(request, reference)
    listed = [one.trace_id for group in _conversations(request, filter_of(request), number) for one in group]
    at = listed.index(trace.trace_id) if trace.trace_id in listed else None
    same = TraceFilter(session_id=trace.session_id, projects=(trace.project,))
    return page(
        request,
        "traces/trace.html",
        detail=read_detail(store, trace.trace_id),
        before=listed[at - 1] if at else None,
        after=listed[at + 1] if at is not None and at + 1 < len(listed) else None,
        turns=list_traces(store, same, CONVERSATION_TRACES)[::-1] if trace.session_id else [],
        query=f"?{urlencode(_query(request))}".rstrip("?"),
    )


ROUTES = [trace_list, trace_charts, whole_conversation, one_trace]
