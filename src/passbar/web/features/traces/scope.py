"""Which traces a request asks for, and which it may have."""

from starlette.exceptions import HTTPException

from passbar.core.errors import PassbarError
from passbar.core.traces import Trace, TraceFilter
from passbar.store.trace_queries import find_trace
from passbar.traces.filtering import parse_filter
from passbar.web.routing import Request, store_of


def allowed_projects(request: Request) -> tuple[str, ...] | None:
    """None is every project. Middleware narrows it by setting `request.state.projects`."""
    projects = request.scope.get("state", {}).get("projects")
    return None if projects is None else tuple(projects)


def filter_of(request: Request) -> TraceFilter:
    typed = {**request.query_params, "project": tuple(filter(None, request.query_params.getlist("project")))}
    return parse_filter(store_of(request), typed).within(allowed_projects(request))


def trace_of(request: Request, reference: str) -> Trace:
    try:
        return find_trace(store_of(request), reference, allowed_projects(request))
    except PassbarError:
        raise HTTPException(404, "No trace has this id. It may have been deleted.") from None
