"""Listing queues, making one, its results, and its spreadsheet."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, quote

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.responses import Response

from passbar.core.errors import PassbarError
from passbar.core.results import Outcome, Run
from passbar.core.text import plural
from passbar.review.criteria import NOTE, Schema, name_from
from passbar.review.labels import labels_of
from passbar.review.pools import by_verdict, run_pool, trace_pool
from passbar.review.queues import DEFAULT_SIZE, Pool, create_queue, free_queue_name, list_queues
from passbar.review.sheets import export_labels, import_labels
from passbar.review.standing import standing_of
from passbar.review.subjects import input_text
from passbar.review.work import progress_of
from passbar.store.labels import read_samples
from passbar.store.runs import find_run
from passbar.traces.filtering import parse_filter
from passbar.web.access import account_of, describe
from passbar.web.features.queues.people import labeller, may_see, queue_named
from passbar.web.features.traces.scope import allowed_projects
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, post, store_of

SHOWN_DISPUTES = 50


class NewQueue(Struct):
    name: str
    # The query of the page that chose the outputs: a trace filter, or `run=ID`.
    source: str = ""
    criteria: list[str] = []
    size: Annotated[int, Meta(ge=1)] = DEFAULT_SIZE
    column: int | None = None
    outcome: Outcome | None = None
    by_verdict: bool = False
    overlap: float = 0
    assigned: str = ""


def _pool(
    request: Request, query: dict[str, str], column: int | None = None, outcome: Outcome | None = None
) -> tuple[Pool, Run | None]:
    store, projects = store_of(request), allowed_projects(request)
    if reference := query.get("run"):
        if projects is not None:
            raise HTTPException(403, "Runs belong to no project, and you are limited to some.")
        run = find_run(store, reference)
        return run_pool(store, run, column, outcome), run
    return trace_pool(store, parse_filter(store, query | {"sample": "", "seed": ""}).within(projects)), None


@get("/queues", "list queues")
def queues_page(request: Request) -> Page:
    store = store_of(request)
    queues = [(one, progress_of(store, one)) for one in list_queues(store) if may_see(request, one)]
    return page(request, "queues/list.html", queues=queues)


@get("/queues/new", "edit")
def new_page(request: Request) -> Page:
    store, query = store_of(request), dict(parse_qsl(request.url.query))
    pool, run = _pool(request, query)
    stem = name_from(f"run {run.id}" if run else f"{query['feedback']} feedback" if query.get("feedback") else "traces")
    name = free_queue_name(store, stem)
    criteria = [criterion for criterion in Schema(store).current.values() if criterion.name != NOTE.name]
    size = min(len(pool.sample_ids), int(typed) if (typed := query.get("sample", "")).isdecimal() else DEFAULT_SIZE)
    return page(request, "queues/new.html", pool=pool, run=run, name=name, size=size, criteria=criteria)


@post("/api/queues", "edit")
def create(request: Request, data: NewQueue) -> dict[str, Any]:
    """Draw a queue from traces or from a run."""
    store = store_of(request)
    pool, _ = _pool(request, dict(parse_qsl(data.source)), data.column, data.outcome)
    queue = create_queue(
        store, data.name.strip(), by_verdict(store, pool) if data.by_verdict else pool, data.criteria, size=data.size,
        overlap=data.overlap / 100, assigned=filter(str.strip, data.assigned.split(",")),
    )  # fmt: skip
    describe(request, "changed", f"made queue {queue.name}")
    return {"queue": queue, "location": f"/queues/{quote(queue.name)}/label"}


@get("/queues/{name:str}", "read")
def queue_page(request: Request, name: str) -> Page:
    store = store_of(request)
    standing = standing_of(store, queue_named(request, name))
    disputed = [subject for answers in standing.answers for pair in answers.agreements for subject in pair.disputed]
    shown = list(dict.fromkeys(disputed))[:SHOWN_DISPUTES]
    samples, labels = read_samples(store, shown), labels_of(store, shown)
    disputes = [(input_text(samples[subject], brief=True), samples[subject].text, labels[subject]) for subject in shown]
    return page(request, "queues/queue.html", standing=standing, disputes=disputes, disputed=len(set(disputed)))


@get("/queues/{name:str}/sheet", "read")
def download_sheet(request: Request, name: str, kind: Literal["xlsx", "csv"] = "xlsx") -> Response:
    with TemporaryDirectory() as folder:
        export_labels(store_of(request), path := Path(folder, f"labels.{kind}"), queue_named(request, name))
        describe(request, "exported", f"queue {name} as {kind}")
        disposition = f"attachment; filename*=UTF-8''{quote(name)}.{kind}"
        headers = {"content-disposition": disposition}
        return Response(path.read_bytes(), media_type="application/octet-stream", headers=headers)


@post("/api/labels/sheet", "edit")
def upload_sheet(request: Request, kind: Literal["xlsx", "csv", "tsv"], body: bytes) -> dict[str, Any]:
    """Import a sheet that was exported from a queue. The body is the file."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"sheet.{kind}")).write_bytes(body)
        try:
            imported = import_labels(store_of(request), path, labeller(request), own_only=bool(account_of(request)))
        except PassbarError as error:
            raise PassbarError(str(error).replace(str(path), "The sheet")) from None
    describe(request, "labelled", f"from a sheet: {imported.given:,} given, {imported.withdrawn:,} withdrawn")
    ignored = "".join(f' "{column}" is not a criterion, and was not read.' for column in imported.ignored_columns)
    return {"imported": imported, "message": f"Imported {plural(imported.given, 'label')}.{ignored}"}


ROUTES = [queues_page, new_page, create, queue_page, download_sheet, upload_sheet]
