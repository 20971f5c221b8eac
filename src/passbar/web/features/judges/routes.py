"""The list of judges, one judge's page, and changing a label there."""

from typing import Any, Literal

from msgspec import Struct
from starlette.exceptions import HTTPException

from passbar.reports import validation_report
from passbar.review.labels import labels_of
from passbar.store.database import Store
from passbar.store.labels import read_samples
from passbar.store.runs import find_run
from passbar.validation.correction import correct_run
from passbar.validation.history import items_of, relabel, validations
from passbar.validation.inventory import Entry, inventory
from passbar.validation.labelled import with_text
from passbar.validation.marks import MOST_CORRECTED_CELLS
from passbar.validation.records import ColumnRate, Item, Validation
from passbar.validation.uses import uses_of
from passbar.web.access import describe
from passbar.web.features.queues.people import labeller
from passbar.web.lookups import Paging
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, post, store_of

PAGE_JUDGES = 100
PAGE_ITEMS = 25
Shown = Literal["disagreements", "tp", "fn", "fp", "tn", "no_verdict"]


class NewLabel(Struct):
    validation: str
    position: int
    answer: Literal["pass", "fail"]


@get("/judges", "read")
def judges_page(request: Request, earlier: bool = False) -> Page:
    entries = inventory(store_of(request))
    shown = [entry for entry in entries if earlier or not entry.superseded]
    paging = Paging.nearest(_page_number(request), PAGE_JUDGES, len(shown))
    return page(
        request, "judges/list.html", entries=shown[paging.start : paging.stop], paging=paging, earlier=earlier,
        superseded=sum(entry.superseded for entry in entries),
    )  # fmt: skip


@get("/api/judges", "read")
def list_judges(request: Request) -> list[Entry]:
    """Every judge, with its served models, last use and validation."""
    return inventory(store_of(request))


def _page_number(request: Request) -> int:
    typed = request.query_params.get("page", "")
    return int(typed) if typed.isdecimal() and len(typed) < 10 else 1


def _latest_rates(store: Store, entry: Entry, validation: Validation | None) -> list[ColumnRate]:
    run = find_run(store, entry.last_run) if entry.last_run else None
    if run is None or run.planned_cells > MOST_CORRECTED_CELLS:
        return []
    uses = (use for use in uses_of(store, run) if use.fingerprint == entry.fingerprint)
    return [rate for use in uses for rate in correct_run(store, store, run, use, validation)]


def _with_texts(store: Store, items: dict[int, Item]) -> dict[int, Item]:
    samples = read_samples(store, [item.subject for item in items.values() if item.subject])
    return {at: with_text(item, samples) for at, item in items.items()}


@get("/judges/{fingerprint:str}", "read")
def judge_page(request: Request, fingerprint: str, show: Shown = "disagreements") -> Page:
    store = store_of(request)
    if not (entry := next((one for one in inventory(store) if one.fingerprint == fingerprint), None)):
        raise HTTPException(404, f'No judge has the fingerprint "{fingerprint}".')
    history = validations(store, fingerprint)
    validation = next(iter(history), None)
    context: dict[str, Any] = {
        "entry": entry,
        "validation": validation,
        "rates": _latest_rates(store, entry, validation),
    }
    if validation:
        cells = ["fp", "fn"] if show == "disagreements" else [show]
        paging = Paging.nearest(_page_number(request), PAGE_ITEMS, sum(getattr(validation.findings, c) for c in cells))
        items = _with_texts(store, items_of(store, validation, cells, paging.start, PAGE_ITEMS))
        labels = labels_of(store, [item.subject for item in items.values()], [validation.criterion, "note"])
        context |= {"items": items, "labels": labels, "paging": paging, "show": show, "history": history[1:6]}
    return page(request, "judges/judge.html", words=validation_report, **context)


@post("/api/judges/{fingerprint:str}/labels", "edit")
def change_label(request: Request, fingerprint: str, data: NewLabel) -> dict[str, Any]:
    """Relabel one output of a judge's latest validation. The answer holds the new figures."""
    describe(request, "labelled", f"output {data.position} of validation {data.validation}")
    passed, store = data.answer == "pass", store_of(request)
    validation, label = relabel(store, fingerprint, data.validation, data.position, passed, labeller(request))
    return {"findings": validation.findings, "disputed": label is None}


ROUTES = [judges_page, list_judges, judge_page, change_label]
