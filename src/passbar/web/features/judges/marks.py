"""A judge's state on the pages of a run."""

from collections import Counter

from markupsafe import Markup

from passbar.core.results import Cell, Run, walk_scores
from passbar.reports import judge_wording
from passbar.validation.marks import marks_of
from passbar.web.pages import fragment
from passbar.web.routing import Request, store_of


def run_header(request: Request, run: Run) -> Markup:
    store = store_of(request)
    if not (marks := marks_of(store, run, store)):
        return Markup()
    states = Counter(mark.state for mark in marks)
    return fragment("judges/run_header.html", marks=marks, states=states, wording=judge_wording)


def cell_detail(request: Request, run: Run, cell: Cell) -> Markup:
    store, used = store_of(request), {one.fingerprint for one in walk_scores(cell.scores) if one.author_kind == "judge"}
    marks = [mark for mark in marks_of(store, run, store, corrected=False) if mark.fingerprint in used] if used else []
    return fragment("judges/cell.html", marks=marks) if marks else Markup()
