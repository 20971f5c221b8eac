"""Listing and defining criteria."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from passbar.datasets.export import yaml_text
from passbar.review.criteria import Criterion, Kind, Schema, define, name_from
from passbar.review.drafts import draft_judge
from passbar.review.labels import label_counts
from passbar.web.access import describe
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, post, store_of


class CriterionForm(Struct):
    name: str
    kind: Kind = "pass-fail"
    description: str = ""
    # With commas between.
    choices: str = ""
    low: float | None = None
    high: float | None = None


@get("/labels/criteria", "read")
def criteria_page(request: Request, edit: str = "") -> Page:
    store = store_of(request)
    schema = Schema(store)
    drafts = {name: yaml_text([draft]) for name, one in schema.current.items() if (draft := draft_judge(store, one))}
    edited = schema.get(edit) if edit else Criterion("")
    counts = label_counts(store, schema)
    return page(request, "labels/criteria.html", schema=schema, counts=counts, drafts=drafts, edited=edited)


@post("/api/criteria", "edit")
def define_criterion(request: Request, data: CriterionForm) -> dict[str, Any]:
    """Define a criterion, or its next version."""
    store = store_of(request)
    current = Schema(store).current
    name = data.name if data.name in current else name_from(data.name)
    choices = tuple(filter(None, map(str.strip, data.choices.split(",")))) if data.kind == "category" else ()
    low, high = (data.low, data.high) if data.kind == "number" else (None, None)
    old, description = current.get(name, Criterion(name)), data.description.strip()
    criterion = define(
        store, replace(old, kind=data.kind, description=description, choices=choices, low=low, high=high)
    )
    describe(request, "changed", f"criterion {criterion}")
    return {"criterion": criterion, "location": "/labels/criteria", "message": f"Saved {criterion}."}


ROUTES = [criteria_page, define_criterion]
