"""The comparison, as a page and as JSON."""

from itertools import chain, islice
from typing import Any, NamedTuple

from starlette.responses import RedirectResponse

from passbar.comparison.changes import Comparison, Kind
from passbar.comparison.compare import compare_runs
from passbar.comparison.details import Detail, explain
from passbar.core.errors import PassbarError
from passbar.core.results import Cell, Run
from passbar.reports import wording
from passbar.reports.comparison_json import describe_comparison
from passbar.reports.html.diff import Piece, folded, is_rewrite, word_diff
from passbar.reports.html.matrix import readable
from passbar.web import pages
from passbar.web.features.comparison.recent import comparison_of
from passbar.web.lookups import Paging, run_named
from passbar.web.routing import Request, get, store_of

CHANGES_PER_PAGE = 25
# With a page of very long outputs, more would be slow to align and too much to read. A cell's detail has the rest.
COMPARED_CHARS = 6000


class Shown(NamedTuple):
    detail: Detail
    # Empty unless both sides have an output, and the two have something in common.
    outputs: list[Piece]
    inputs: list[Piece]
    # Empty unless the prompts as sent differ in a way that the inputs and the templates do not show.
    prompts: list[Piece]
    shortened: bool


def _inputs(cell: Cell) -> str:
    return "\n".join(f"{name}: {readable(value)}" for name, value in cell.case.vars.items())[:COMPARED_CHARS]


def _shown(detail: Detail, same_templates: bool) -> Shown:
    before, after = detail.before, detail.after
    texts = [
        readable(one.sample.reply.output) for one in (before, after) if one and one.sample.reply.output is not None
    ]
    outputs = word_diff(*(text[:COMPARED_CHARS] for text in texts)) if len(texts) == 2 else []
    inputs = word_diff(_inputs(before), _inputs(after)) if before and after and "inputs" in detail.change.edits else []
    sent = [one.sample.prompt[:COMPARED_CHARS] for one in (before, after) if one and one.sample.prompt]
    prompts = word_diff(*sent) if same_templates and not inputs and len(set(sent)) == 2 else []
    shortened = any(len(text) > COMPARED_CHARS for text in texts)
    return Shown(detail, [] if is_rewrite(outputs) else folded(outputs), folded(inputs), folded(prompts), shortened)


def _prompt_diffs(comparison: Comparison) -> list[tuple[str, list[Piece]]]:
    """Each edit once, though columns share prompts."""
    edits = {(pair.before.template, pair.after.template): pair.after.prompt for pair in comparison.columns}
    return [(name, folded(word_diff(readable(old), readable(new)))) for (old, new), name in edits.items() if old != new]


def _columns(before: Run, after: Run, left: int | None, right: int | None) -> tuple[int, int] | None:
    if left is None and right is None and before.id != after.id:
        return None
    columns = left or 0, min(1, len(after.targets) - 1) if right is None else right
    for run, column in zip((before, after), columns, strict=True):
        if not 0 <= column < len(run.targets):
            raise PassbarError(f"Run {run.id} has no column {column}. Columns count from 0.")
    return columns


@get("/compare", "read")
def choose_runs(request: Request) -> RedirectResponse:
    runs = [
        run_named(request, reference) for reference in request.query_params.getlist("run") or ["previous", "latest"]
    ]
    if len(runs) != 2:
        raise PassbarError("A comparison takes exactly two runs.")
    before, after = sorted(runs, key=lambda run: run.started_at)
    return RedirectResponse(f"/compare/{before.id}/{after.id}", status_code=302)


@get("/api/compare/{earlier:str}/{later:str}", "read")
def comparison_json(
    request: Request,
    earlier: str,
    later: str,
    left: int | None = None,
    right: int | None = None,
) -> dict[str, Any]:
    before, after = run_named(request, earlier), run_named(request, later)
    return describe_comparison(compare_runs(store_of(request), before, after, _columns(before, after, left, right)))


@get("/compare/{earlier:str}/{later:str}", "read")
def comparison_page(
    request: Request,
    earlier: str,
    later: str,
    left: int | None = None,
    right: int | None = None,
    kind: Kind | None = None,
    page: int = 1,
) -> pages.Page:
    before, after = run_named(request, earlier), run_named(request, later)
    columns = _columns(before, after, left, right)
    comparison = comparison_of(store_of(request), before, after, columns)
    if comparison is None:
        return pages.page(request, "comparison/waiting.html", status_code=202, before=before, after=after)
    chosen = [comparison.changes[kind]] if kind else list(comparison.changes.values())
    paging = Paging.nearest(page, CHANGES_PER_PAGE, sum(map(len, chosen)))
    prompts = _prompt_diffs(comparison)
    details = explain(comparison, islice(chain(*chosen), paging.start, paging.stop))
    return pages.page(
        request,
        "comparison/page.html",
        before=before,
        after=after,
        columns=columns,
        comparison=comparison,
        kind=kind,
        paging=paging,
        shown=[_shown(detail, not prompts) for detail in details],
        prompts=prompts,
        wording=wording,
        compared_chars=COMPARED_CHARS,
    )
