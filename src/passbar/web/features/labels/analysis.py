"""Grouping notes into failure modes."""

from typing import Any

from msgspec import Struct

from passbar.review.criteria import Schema
from passbar.review.drafts import read_check
from passbar.review.failure_modes import drop_mode, failure_modes, group, promote, read_notes
from passbar.review.subjects import input_text
from passbar.store.failure_modes import remove_example
from passbar.store.labels import read_samples
from passbar.web.access import describe
from passbar.web.features.queues.people import labeller
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, post, store_of

SHOWN_NOTES = 200
SHOWN_EXAMPLES = 50


class ModeForm(Struct):
    name: str = ""
    description: str = ""
    subjects: list[str] = []
    # An example to take out of the mode.
    without: str = ""
    check: str = ""


@get("/labels", "read")
def analysis_page(request: Request, queue: str = "") -> Page:
    store = store_of(request)
    notes, modes = read_notes(store, queue or None), failure_modes(store)
    loose = [note for note in notes if not note.modes]
    samples = read_samples(store, [note.subject for note in loose[:SHOWN_NOTES]])
    shown = [
        (note, input_text(samples[note.subject], brief=True), samples[note.subject].text)
        for note in loose[:SHOWN_NOTES]
    ]
    texts = {note.subject: note.text for note in (read_notes(store) if queue else notes)}
    return page(
        request, "labels/analysis.html", queue=queue, notes=shown, loose=len(loose), modes=modes, texts=texts,
        criteria=Schema(store).current, most_examples=SHOWN_EXAMPLES,
    )  # fmt: skip


@post("/api/failure-modes", "edit")
def save_mode(request: Request, data: ModeForm) -> dict[str, Any]:
    """Make a failure mode, accept a suggested one, or change its examples."""
    mode = group(store_of(request), data.name, data.subjects, data.description)
    if data.without:
        remove_example(store_of(request), mode.name, data.without)
    describe(request, "changed", f"failure mode {mode.name}")
    return {"name": mode.name}


@post("/api/failure-modes/promote", "edit")
def promote_mode(request: Request, data: ModeForm) -> dict[str, Any]:
    """Make a failure mode a criterion with a draft judge."""
    check = read_check(data.check, allow_code=False)
    criterion = promote(store_of(request), data.name, labeller(request), data.description, check)
    describe(request, "labelled", f"the examples of failure mode {criterion.name}")
    return {
        "criterion": criterion,
        "message": f"{criterion.name} is now a criterion, with {'a check' if check else 'a draft judge'}.",
    }


@post("/api/failure-modes/delete", "edit")
def delete_mode(request: Request, data: ModeForm) -> dict[str, Any]:
    """Delete a failure mode. Its notes stay."""
    drop_mode(store_of(request), data.name)
    describe(request, "deleted", f"failure mode {data.name}")
    return {"name": data.name}


ROUTES = [analysis_page, save_mode, promote_mode, delete_mode]
