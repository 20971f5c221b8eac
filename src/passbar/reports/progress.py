"""The progress bar. It is drawn only on a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from passbar.core.results import Counts


@contextlib.contextmanager
def progress_bar(total: int, wanted: bool = True) -> Iterator[Callable[[Counts], None] | None]:
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    counters = (
        "[green]{task.fields[passed]} passed  [red]{task.fields[failed]} failed  [yellow]{task.fields[errors]} errors"
    )
    columns = (BarColumn(30), MofNCompleteColumn(), TextColumn(counters), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=8) as bar:
        task = bar.add_task("", total=total, passed=0, failed=0, errors=0)
        yield lambda counts: bar.update(
            task, completed=counts.total, passed=counts.passed, failed=counts.failed, errors=counts.errors
        )
