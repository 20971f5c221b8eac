"""The list of datasets, and one version."""

from typing import Literal
from urllib.parse import quote

from peewee import chunked
from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse

from passbar.core.errors import PassbarError
from passbar.datasets.diff import diff_versions
from passbar.datasets.erasure import deleted_traces
from passbar.datasets.export import exported
from passbar.datasets.versions import Dataset, history, list_datasets, load_dataset, version_before
from passbar.web import pages
from passbar.web.access import describe
from passbar.web.routing import Request, get, in_threads, store_of

PAGE_CASES = 50


def _named(request: Request, reference: str) -> Dataset:
    try:
        return load_dataset(reference, store_of(request))
    except PassbarError as error:
        raise HTTPException(404, str(error)[0].upper() + str(error)[1:]) from None


@get("/datasets", "read")
def datasets_page(request: Request) -> pages.Page:
    return pages.page(request, "datasets/list.html", datasets=list_datasets(store_of(request)))


@get("/datasets/{reference:str}", "read")
def dataset_page(request: Request, reference: str, page: int = 1, changes: bool = False) -> pages.Page:
    store, dataset = store_of(request), _named(request, reference)
    before = version_before(store, dataset) if changes else None
    start = min(max(page - 1, 0), max(dataset.size - 1, 0) // PAGE_CASES) * PAGE_CASES
    cases = [] if before else list(dataset.cases(store, start, start + PAGE_CASES))
    return pages.page(
        request, "datasets/version.html", dataset=dataset, versions=history(store, dataset.name)[::-1], start=start,
        diff=diff_versions(store, before, dataset, PAGE_CASES) if before else None,
        size=PAGE_CASES, cases=cases, gone=deleted_traces(store, cases),
    )  # fmt: skip


@get("/datasets/{reference:str}/file", "read")
def dataset_file(request: Request, reference: str, kind: Literal["jsonl", "yaml"] = "jsonl") -> StreamingResponse:
    dataset = _named(request, reference)
    describe(request, "exported", f"dataset {dataset} as {kind}")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(dataset.name)}-{dataset.version}.{kind}"}
    # Each chunk costs a trip to a worker thread, so a chunk is many cases.
    chunks = map(b"".join, chunked(exported(store_of(request), dataset, f".{kind}"), 1000))
    return StreamingResponse(in_threads(chunks), media_type="application/octet-stream", headers=headers)


ROUTES = [datasets_page, dataset_page, dataset_file]
