"""A pytest test's results as cells with stable keys, attached to its report."""

import re
from typing import TYPE_CHECKING

import msgspec
import pytest
from msgspec.structs import replace

from passbar.api.assertion import assert_test
from passbar.api.session import environment
from passbar.core.errors import Location
from passbar.core.hashing import digest
from passbar.core.ids import ordered_id
from passbar.core.plan import Case, Check, Job, Origin
from passbar.core.redaction import Secrets
from passbar.core.results import Cell, Outcome, Sample, Score
from passbar.core.text import excerpt
from passbar.engine.score import make_cell
from passbar.errors import EvaluationError, MetricFailure

if TYPE_CHECKING:
    from passbar.pytest_plugin import RunningTest

_REPEAT_ID = re.compile(r"\[repeat\d+\]$|-repeat\d+(?=\]$)")


def attach_cells(test: "RunningTest", call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
    error = call.excinfo.value if call.excinfo else None
    is_verdict = isinstance(error, MetricFailure | EvaluationError) and any(map(_went_wrong, test.cells))
    if report.failed and error and not is_verdict and (test.cells or _is_eval(test)):
        test.cells.append(_broken(test, error))
    cells = [_placed(test, index) for index in range(test.reported, len(test.cells))]
    test.reported = len(test.cells)
    vars(report).update(
        passbar_cells=[msgspec.json.encode(cell).decode() for cell in cells],
        passbar_verdict=is_verdict,
        passbar_error=isinstance(error, EvaluationError),
    )
    if report.when == "teardown":
        # A plugin may run the test again, and that attempt then replaces this one.
        test.cells.clear()
        test.reported = 0


def _went_wrong(cell: Cell) -> bool:
    return cell.outcome in (Outcome.FAIL, Outcome.ERROR)


def _is_eval(test: "RunningTest") -> bool:
    """Whether a test that stopped early would have called `assert_test`. It must stay in the pass rate."""
    code = getattr(getattr(test.item, "function", None), "__code__", None)
    names = vars(module) if (module := getattr(test.item, "module", None)) else {}
    return test.mandatory or names.get("assert_test") is assert_test or bool(code and "assert_test" in code.co_names)


def _broken(test: "RunningTest", error: BaseException) -> Cell:
    reason = excerpt(Secrets(environment()).redact(f"{type(error).__name__}: {error}"), 600)
    metadata = {"mandatory": True} if test.mandatory else {}
    if isinstance(error, AssertionError | pytest.fail.Exception):
        job = Job(0, 0, test.repeat, Case(checks=(Check("assert"),), metadata=metadata))
        return make_cell(job, Sample(ordered_id(), {}), (Score("assert", Outcome.FAIL, reason=reason),))
    return make_cell(Job(0, 0, test.repeat, Case(metadata=metadata)), Sample(ordered_id(), {}, error=reason), ())


def _placed(test: "RunningTest", index: int) -> Cell:
    """A test's first case is known by the test's id, so that editing its input reads as an edit."""
    item, cell = test.item, test.cells[index]
    case = cell.case
    node = _REPEAT_ID.sub("", item.nodeid) if item.config.option.passbar_repeat > 1 else item.nodeid
    own_name = case.description or case.vars
    if own_name and (parameters := getattr(getattr(item, "callspec", None), "params", None)):
        # pytest names objects by their position, as in `golden3`, which an inserted row would shift.
        numbered = re.compile(rf"(?<=[\[-])(?:{'|'.join(map(re.escape, parameters))})\d+(?=[\]-])")
        label = excerpt(case.description or case.vars.get("input", ""), 60)
        node, replaced = numbered.subn(lambda _: label, node)
    else:
        replaced = 0
    earlier = sum((other.case.description or other.case.vars) == own_name for other in test.cells[1:index])
    key = digest([node, own_name if replaced or index else None, index and earlier + 1])[:16]

    title = node.partition("::")[2] or node
    if case.description and not replaced:
        title += f": {case.description}"
    elif index:
        title += f": {excerpt(case.vars.get('input', ''), 60) or 'the rest of the test'}"
    file, line, _ = item.location
    origin = Origin(Location(file, (line or 0) + 1))
    metadata = case.metadata | {"mandatory": True} if case.mandatory else case.metadata
    named = replace(case, key=key, description=Secrets(environment()).redact(title), origin=origin, metadata=metadata)
    return replace(cell, case=named)
