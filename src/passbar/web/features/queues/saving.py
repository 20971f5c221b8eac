"""Receiving a page's outbox."""

from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct

from passbar.accounts.roles import plain_name
from passbar.core.errors import PassbarError
from passbar.core.text import excerpt
from passbar.core.traces import TraceFilter
from passbar.datasets.case import RUN
from passbar.review.criteria import Schema
from passbar.review.labels import Change, apply_changes, labels_of
from passbar.review.pools import trace_pool, verdicts_on
from passbar.review.queues import find_queue, queue_items
from passbar.review.subjects import is_trace, keep_subjects
from passbar.review.work import required
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.labels import applied_events, sources_of
from passbar.store.tables import Cells
from passbar.web.access import account_of, describe
from passbar.web.features.queues.people import labeller, open_subjects
from passbar.web.routing import Request, post, store_of

LARGEST_BATCH = 500


class Sent(Struct):
    id: Annotated[str, Meta(min_length=8, max_length=64)]
    subject: str
    criterion: str
    answer: str | None
    version: int | None = None
    queue: str = ""
    person: str = ""
    # For an output in the matrix: its run's id, a slash, and its sample's id.
    cell: str = ""


class Outbox(Struct):
    changes: Annotated[list[Sent], Meta(max_length=LARGEST_BATCH)]


@post("/api/labels", "label")
def save_labels(request: Request, data: Outbox) -> dict[str, Any]:
    """Apply changes in order. One that was applied before is passed over, so a batch can always be sent again."""
    store, refused = store_of(request), _not_allowed(request, data.changes)
    sent = [one for one in data.changes if one.id not in refused]
    changes = [
        Change(one.subject, one.criterion, one.answer, labeller(request, one.person), one.queue, one.version, one.id)
        for one in sent
    ]
    _keep_new_subjects(store, sent)
    resent = applied_events(store, [change.id for change in changes])
    refused |= {changes[index].id: reason for index, reason in apply_changes(store, changes).items()}
    given = [one for one in changes if one.criterion and one.id not in resent and one.id not in refused]
    describe(request, "labelled", *map(_for_the_record, given))
    return {"refused": refused, "verdicts": _revealed(store, changes[-1]) if changes else {}}


def _not_allowed(request: Request, sent: list[Sent]) -> dict[str, str]:
    """Reasons by id. They are refused one by one, or the first would hold up the browser's outbox for good."""
    if (account := account_of(request)) is None:
        return {}
    allowed = {
        queue: open_subjects(request, queue, {one.subject for one in sent if one.queue == queue})
        for queue in {one.queue for one in sent}
    }
    refused = {one.id: "that output is not open to you." for one in sent if one.subject not in allowed[one.queue]}
    not_theirs = [one for one in sent if one.person and plain_name(one.person) != account.name]
    return refused | {one.id: f"it is in another's name, and you are {account.name}." for one in not_theirs}


def _for_the_record(change: Change) -> str:
    """Without the answer, since a note can quote a trace."""
    words = f"{change.subject} for {change.criterion}" + (f" in {change.queue}" if change.queue else "")
    return words if change.answer is not None else f"{words} (withdrawn)"


def _keep_new_subjects(store: Store, sent: list[Sent]) -> None:
    known = sources_of(store, {one.subject for one in sent})
    for subject, cell in {one.subject: one.cell for one in sent if one.subject not in known}.items():
        if is_trace(subject):
            pool = trace_pool(store, TraceFilter(ids=(subject,)))
            keep_subjects(store, pool.load(pool.sample_ids))
        else:
            run_id, _, sample_id = cell.rpartition("/")
            cells = read_cells(store, run_id, Cells.sample_id == sample_id, limit=1)
            keep_subjects(store, [(found.sample, RUN + run_id) for found in cells])


def _revealed(store: Store, last: Change) -> dict[str, list[dict[str, str]]]:
    """What judges said about the item, once this person has answered everything about it."""
    with suppress(PassbarError):
        asked = {criterion.name for criterion in required(find_queue(store, last.queue), Schema(store))}
        labels = labels_of(store, [last.subject]).get(last.subject, [])
        if asked <= {label.criterion for label in labels if label.person == last.person}:
            sample_ids = [item.sample_id for item in queue_items(store, last.queue, [last.subject])][:1]
            verdicts = [
                {"name": score.metric or score.name, "outcome": score.outcome, "reason": excerpt(score.reason, 300)}
                for scores in verdicts_on(store, sample_ids).values()
                for score in scores
                if score.author_kind == "judge"
            ]
            return {last.subject: verdicts}
    return {}
