"""Every judge that a run has used or a validation has tested."""

import re
import shlex
from datetime import date
from pathlib import Path

from msgspec.structs import asdict

from passbar.core.plan import Check
from passbar.providers.model_facts import retirement_date
from passbar.store.database import Store
from passbar.store.runs import list_runs
from passbar.validation.history import standing_validations
from passbar.validation.marks import Mark, mark_of
from passbar.validation.uses import Use, uses_of


class Entry(Mark, kw_only=True):
    # None for verdicts that were read from a file.
    check: Check | None
    suite: str
    last_used: float | None = None
    last_run: str | None = None
    validated_at: float | None = None
    retires: date | None = None
    # Whether its suite's later runs no longer use it.
    superseded: bool = False

    @property
    def title(self) -> str:
        """A check with no metric is known by its rubric."""
        return str(self.check) if self.check and not self.check.metric else self.name

    @property
    def validate_command(self) -> str:
        """With its suite, which need not be the one that a folder has by default."""
        path = re.sub(r"#\w+$", "", self.suite)
        suite = ["-c", path] if path.endswith((".yaml", ".yml", ".json")) and Path(path).is_file() else []
        return shlex.join(["passbar", "judge", "validate", self.fingerprint[:8], *suite])

    @property
    def model(self) -> str:
        if self.check is None:
            return "read from a file"
        return ", ".join(self.models) or (self.check.judge.id if self.check.judge else "code")


def _retires(check: Check | None, models: list[str]) -> date | None:
    if check is None or check.judge is None:
        return None
    vendor, named = check.judge.id.partition(":")[0], check.judge.id.rpartition(":")[2]
    return min(filter(None, (retirement_date(vendor, model) for model in (*models, named))), default=None)


def inventory(store: Store) -> list[Entry]:
    """Judges in use first, by their last use."""
    standing, entries, latest = standing_validations(store), dict[str, Entry](), dict[str, str]()
    for run in list_runs(store):
        uses = uses_of(store, run)
        in_use = {use.fingerprint for use in uses}
        if run.complete and not run.filtered:
            latest.setdefault(run.suite, run.id)
        for use in uses:
            if use.fingerprint not in entries:
                entries[use.fingerprint] = Entry(
                    **asdict(mark_of(use, run.suite, in_use, standing)), check=use.check, suite=run.suite,
                    last_used=run.started_at, last_run=run.id, superseded=latest.get(run.suite, run.id) != run.id,
                )  # fmt: skip
    for key, one in standing.items():
        entry = entries.get(key)
        # A validation that is newer than the last run knows better which model is served.
        if entry is None or one.created_at > (entry.last_used or 0):
            mark = mark_of(Use(key, one.check or Check(one.name), one.models, 0), one.suite, (), standing)
            known = asdict(entry) if entry else {"check": one.check, "suite": one.suite}
            entries[key] = Entry(**known | asdict(mark))
        entries[key].validated_at = one.created_at
    for entry in entries.values():
        entry.retires = _retires(entry.check, entry.models)
    return sorted(entries.values(), key=lambda one: (one.superseded, -(one.last_used or 0), -(one.validated_at or 0)))
