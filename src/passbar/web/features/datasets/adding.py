"""Adding a queue's labelled items, or one trace, to a dataset."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from passbar.core.errors import PassbarError
from passbar.core.results import Outcome
from passbar.datasets.case import DatasetCase
from passbar.datasets.versions import list_datasets, save_cases
from passbar.review.harvest import Harvest, usual_input_name
from passbar.review.pools import picked_traces
from passbar.review.queues import queue_subjects
from passbar.web.access import describe
from passbar.web.features.queues.people import labeller, queue_named
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, post, store_of


class Addition(Struct):
    name: str = ""
    queue: str = ""
    trace: str = ""
    only: Outcome | None = None
    input_name: str = ""


def _cases(request: Request, harvest: Harvest, queue: str, trace: str) -> Iterator[DatasetCase]:
    store = store_of(request)
    if trace:
        return harvest.from_traces(picked_traces(store, [trace]))
    if not queue:
        raise PassbarError("Open a queue or a trace, and add it to a dataset from there.")
    return harvest.from_labelled(queue_subjects(store, queue_named(request, queue).name))


@get("/datasets/new", "edit")
def add_page(request: Request, queue: str = "", trace: str = "") -> Page:
    harvest = Harvest(store := store_of(request))
    count = sum(1 for _ in _cases(request, harvest, queue, trace))
    of_traces = bool(trace) or queue_named(request, queue).sampling.population.kind == "traces"
    return page(
        request, "datasets/new.html", queue=queue, trace=trace, count=count, datasets=list_datasets(store),
        of_traces=of_traces, warnings=harvest.warnings(),
    )  # fmt: skip


@post("/api/datasets", "edit")
def add_cases(request: Request, data: Addition) -> dict[str, Any]:
    """Make a dataset's next version from a queue's labelled items, or from a trace."""
    note = f"from trace {data.trace[:8]}" if data.trace else f"from the queue {data.queue}"
    store = store_of(request)
    input_name = data.input_name.strip() or usual_input_name(store, data.name.strip())
    cases = _cases(request, Harvest(store, data.only, input_name), data.queue, data.trace)
    saved = save_cases(data.name.strip(), cases, note=note, author=labeller(request), store=store)
    message = f"{saved.dataset} {saved.summary}"
    describe(request, "changed", f"dataset {saved.dataset}")
    return {"dataset": saved.dataset, "location": f"/datasets/{quote(str(saved.dataset), '@')}", "message": message}


ROUTES = [add_page, add_cases]
