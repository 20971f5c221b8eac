"""Who is labelling, and which queues and outputs are open to them."""

from collections.abc import Collection
from urllib.parse import unquote

from starlette.exceptions import HTTPException

from passbar.core.errors import PassbarError
from passbar.core.people import local_person
from passbar.core.traces import TraceFilter
from passbar.review.labels import person_name
from passbar.review.queues import Queue, find_queue, queue_items
from passbar.store.queues import queue_projects
from passbar.store.trace_queries import trace_ids
from passbar.web.access import account_of
from passbar.web.routing import Request, store_of

NAME_COOKIE = "passbar_labeller"


def labeller(request: Request, claimed: str = "") -> str:
    """The one source of a label's author. With no accounts, people are who they say they are."""
    if account := account_of(request):
        return account.who
    return person_name(claimed.strip() or unquote(request.cookies.get(NAME_COOKIE, "")).strip() or local_person())


def may_see(request: Request, queue: Queue) -> bool:
    if (account := account_of(request)) is None:
        return True
    if not account.has("read") and not (queue.assigned and queue.is_open_to(account.name)):
        return False
    if account.projects is None:
        return True
    projects = queue_projects(store_of(request), queue.name)
    return bool(projects) and projects.issubset(account.projects)


def queue_named(request: Request, name: str) -> Queue:
    """One that is closed to the person is as if it were not there."""
    missing = HTTPException(404, f'There is no queue "{name}".')
    try:
        queue = find_queue(store_of(request), name)
    except PassbarError:
        raise missing from None
    if not may_see(request, queue):
        raise missing
    return queue


def require_assigned(queue: Queue, person: str) -> None:
    if not queue.is_open_to(person):
        raise HTTPException(403, f"This queue is assigned to {', '.join(queue.assigned)}, and you are {person}.")


def open_subjects(request: Request, queue: str, subjects: Collection[str]) -> Collection[str]:
    """Those that the person may label in this queue, or with no name, outside any."""
    store, account = store_of(request), account_of(request)
    if account is None or (account.has("edit") and account.projects is None):
        return subjects
    if queue:
        try:
            return {item.subject for item in queue_items(store, queue_named(request, queue).name, subjects)}
        except HTTPException:
            return ()
    return trace_ids(store, TraceFilter(ids=tuple(subjects), projects=account.projects)) if account.has("edit") else ()
