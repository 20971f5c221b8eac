"""The latest audit's findings, beside the tests that they are about."""

from collections.abc import Sequence

from markupsafe import Markup

from passbar.core.results import Cell, Run
from passbar.store.audit import findings_about
from passbar.web.feature import Feature
from passbar.web.pages import fragment
from passbar.web.routing import Request, store_of


def _row_marks(request: Request, run: Run, cells: Sequence[Cell]) -> dict[int, Markup]:
    cases = {cell.row: cell.case for cell in cells}
    found = findings_about(store_of(request), run.suite, list(cases.values()))
    return {
        row: fragment("audit/mark.html", findings=found[case.key]) for row, case in cases.items() if case.key in found
    }


def _cell_detail(request: Request, run: Run, cell: Cell) -> Markup:
    findings = findings_about(store_of(request), run.suite, [cell.case]).get(cell.case.key)
    return fragment("audit/findings.html", findings=findings) if findings else Markup()


FEATURE = Feature(matrix_row=_row_marks, cell_detail=_cell_detail)
