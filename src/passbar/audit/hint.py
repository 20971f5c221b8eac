"""The one line that `eval` prints when a failing check looks wrong."""

import asyncio
import contextlib
from itertools import islice
from pathlib import Path

from passbar.audit.dismissals import without_dismissed
from passbar.audit.history import History
from passbar.audit.offline import audit_cases
from passbar.core.findings import Finding
from passbar.core.plan import Case, Plan
from passbar.core.results import Outcome, Run
from passbar.core.text import excerpt
from passbar.providers.runtime import Runtime
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.tables import Cells
from passbar.suite.config_files import command_on

MOST_CELLS = 60
MOST_CASES = 15
SECONDS = 0.5


def _is_cheap(case: Case) -> bool:
    """Scripts in files, and Python, would need a process started."""
    scripts = [check.script for _, check in case.walk_checks() if check.script]
    return all(script.language == "javascript" and not script.path for script in scripts)


async def _first_error(cases: list[Case], plan: Plan, history: History) -> Finding | None:
    async with Runtime(plan) as runtime:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SECONDS):
                for case in cases:
                    await asyncio.sleep(0)
                    findings, _ = without_dismissed(await audit_cases([case], plan, runtime, history), [case])
                    # One case cannot show that a check which all of them share is constant.
                    if errors := [one for one in findings if one.severity == "error" and one.kind != "cannot-fail"]:
                        return runtime.secrets.redact(errors[0])
    return None


def audit_hint(plan: Plan, store: Store, run: Run) -> str | None:
    failing = {
        cell.case.key for cell in read_cells(store, run.id, Cells.outcome == Outcome.FAIL.value, limit=MOST_CELLS)
    }
    cases = list(islice((case for case in plan.cases if case.key in failing and _is_cheap(case)), MOST_CASES))
    if not cases:
        return None
    history = History(plan, store, run, [case.key for case in cases])
    finding = asyncio.run(_first_error(cases, plan, history))
    if finding is None:
        return None
    command = command_on(Path(plan.suite), "audit")
    return f"A test may be wrong ({finding.file}:{finding.line}). {excerpt(finding.diagnosis, 140)} See `{command}`."
