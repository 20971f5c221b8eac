"""The labelling page, and the items that it fetches ahead."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from passbar.review.criteria import Schema
from passbar.review.work import hand_out
from passbar.store.queues import forget_skips
from passbar.web.access import describe
from passbar.web.features.queues.items import rendered_items
from passbar.web.features.queues.people import labeller, queue_named, require_assigned
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, post, store_of


class Wanted(Struct):
    count: Annotated[int, Meta(ge=0, le=50)] = 1
    # The subjects that the page already has, or has labelled and not yet saved.
    has: list[str] = []
    person: str = ""
    with_skipped: bool = False


@get("/queues/{name:str}/label", "label")
def label_page(request: Request, name: str) -> Page:
    return page(request, "queues/label.html", queue=queue_named(request, name), person=labeller(request))


@post("/api/queues/{name:str}/next", "label")
def next_items(request: Request, name: str, data: Wanted) -> dict[str, Any]:
    """Hold the next items of a queue for one person."""
    store, queue, person = store_of(request), queue_named(request, name), labeller(request, data.person)
    require_assigned(queue, person)
    describe(request, "labelled")
    if data.with_skipped:
        forget_skips(store, name, person)
    handout = hand_out(store, queue, person, data.count, data.has)
    criteria = list(map(Schema(store).get, queue.criteria))
    return asdict(handout) | {"items": list(map(str, rendered_items(store, handout.subjects, criteria, person, name)))}


ROUTES = [label_page, next_items]
