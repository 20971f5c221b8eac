"""Who is labelling, and which queues they may work on."""

from urllib.parse import unquote

from litestar.exceptions import NotFoundException, PermissionDeniedException

from passbar.core.errors import PassbarError
from passbar.core.people import local_person
from passbar.review.labels import person_name
from passbar.review.queues import Queue, find_queue
from passbar.web.routing import Request, store_of

NAME_COOKIE = "passbar_labeller"


def labeller(request: Request, claimed: str = "") -> str:
    """The one source of a label's author. With no accounts, people are who they say they are."""
    return person_name(claimed.strip() or unquote(request.cookies.get(NAME_COOKIE, "")).strip() or local_person())


def queue_named(request: Request, name: str) -> Queue:
    try:
        return find_queue(store_of(request), name)
    except PassbarError:
        raise NotFoundException(f'There is no queue "{name}".') from None


def require_assigned(queue: Queue, person: str) -> None:
    if not queue.is_open_to(person):
        raise PermissionDeniedException(f"This queue is assigned to {', '.join(queue.assigned)}, and you are {person}.")
