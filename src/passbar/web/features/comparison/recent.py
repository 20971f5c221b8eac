"""Comparisons are made in the background and kept, because one of large runs takes longer than a page may."""

import pickle
import threading
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from passbar.comparison.changes import Comparison
from passbar.comparison.compare import compare_runs
from passbar.core.results import Run
from passbar.store.browsing import count_cells
from passbar.store.database import Store
from passbar.web.lookups import patience_for

KEPT = 4


@dataclass
class _Job:
    state: list[float]
    future: Future[Comparison]
    shown: bool = False


_worker = ThreadPoolExecutor(2)
_lock = threading.Lock()
_kept: OrderedDict[Any, _Job] = OrderedDict()


def _compare(store: Store, before: Run, after: Run, columns: tuple[int, int] | None) -> Comparison:
    comparison = compare_runs(store, before, after, columns)
    # Pages show only the changes, and the unchanged cases are most of the memory.
    for side in (comparison.before, comparison.after):
        side.entries, side.facts, side.titles = [], {}, {}
    # The changes lie scattered through that memory and would pin all of it, so they are made afresh.
    packed = pickle.dumps((comparison.changes, comparison.columns))
    comparison.changes, comparison.columns = {}, []
    comparison.changes, comparison.columns = pickle.loads(packed)
    return comparison


def comparison_of(store: Store, before: Run, after: Run, columns: tuple[int, int] | None) -> Comparison | None:
    """None when it is not ready yet."""
    key = (store, before.id, after.id, columns)
    state = [run.finished_at or count_cells(store, run.id) for run in (before, after)]
    with _lock:
        job = _kept.pop(key, None)
        # It is shown once even if a run has grown since, or a busy run's comparison would never be seen.
        if job is None or (job.shown and (job.state != state or job.future.exception())):
            job = _Job(state, _worker.submit(_compare, store, before, after, columns))
        _kept[key] = job
        while len(_kept) > KEPT:
            _kept.popitem(last=False)
    if not wait([job.future], patience_for(before, after)).done:
        return None
    job.shown = True
    return job.future.result()
