"""Labelling outside a queue: a cell of the matrix, or one trace."""

from collections.abc import Sequence

from markupsafe import Markup

from passbar.core.results import Cell, Outcome, Run
from passbar.review.criteria import Schema
from passbar.review.labels import labels_of
from passbar.review.subjects import subject_of
from passbar.web.access import may
from passbar.web.features.queues.items import answer_form, rendered_items
from passbar.web.features.queues.people import labeller
from passbar.web.features.traces.scope import trace_of
from passbar.web.pages import Page, fragment, page
from passbar.web.routing import Request, get, store_of


def run_header(request: Request, run: Run) -> Markup:
    return fragment("queues/run_header.html", run=run) if may(request, "/queues/new") else Markup()


def matrix_marks(request: Request, run: Run, cells: Sequence[Cell]) -> dict[str, Markup]:
    store = store_of(request)
    subjects = {cell.sample.id: subject_of(cell.sample) for cell in cells}
    verdicts = [name for name, criterion in Schema(store).current.items() if criterion.kind == "pass-fail"]
    outcomes = {
        subject: Outcome.FAIL if any(label.answer == Outcome.FAIL for label in labels) else Outcome.PASS
        for subject, labels in labels_of(store, subjects.values(), verdicts).items()
    }
    mark = Markup('<span class="chip {0}">labelled {0}</span>')
    return {sample_id: mark.format(outcomes[key].value) for sample_id, key in subjects.items() if key in outcomes}


def cell_form(request: Request, run: Run, cell: Cell) -> Markup:
    store, subject, person = store_of(request), subject_of(cell.sample), labeller(request)
    labels = labels_of(store, [subject]).get(subject, [])
    form = answer_form(subject, list(Schema(store).current.values()), labels, person, cell=f"{run.id}/{cell.sample.id}")
    others = [label for label in labels if label.person != person]
    return fragment(
        "queues/cell.html", form=form if may(request, "/api/labels", "POST") else None, person=person, others=others
    )


@get("/traces/{reference:str}/label", "edit")
def trace_label_page(request: Request, reference: str) -> Page:
    store, person = store_of(request), labeller(request)
    trace = trace_of(request, reference)
    [item] = rendered_items(store, [trace.trace_id], list(Schema(store).current.values()), person)
    return page(request, "queues/trace.html", trace=trace, item=item, person=person)
