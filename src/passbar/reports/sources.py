"""What RUN means in every command: an id or its start, `latest`, `previous`, or a file."""

import contextlib
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from passbar.comparison.baseline import MARKER, read_baseline, require_finished
from passbar.comparison.side import Side, load_side
from passbar.core.errors import PassbarError
from passbar.core.files import display_path, read_text, require_file
from passbar.core.results import Run
from passbar.store.database import Store
from passbar.store.runs import find_run, finished_before

_RELATIVE = ("latest", "previous")


def _file(reference: str) -> Path | None:
    path = Path(reference)
    if reference in _RELATIVE or not (path.is_file() or path.suffix or len(path.parts) > 1):
        return None
    return path if path.is_file() else require_file(path)


def is_baseline(path: Path) -> bool:
    """The marker is the first key, or the last once a formatter has sorted them."""
    with path.open("rb") as file:
        start = file.read(64)
        file.seek(max(path.stat().st_size - 64, 0))
        return f'"{MARKER}"'.encode() in start + file.read()


@contextlib.contextmanager
def open_run(store: Store, reference: str, suite: str | None = None) -> Iterator[tuple[Store, Run]]:
    """The run, and the store to read it from: a file is put in a temporary one. `suite` narrows `latest`."""
    path = _file(reference)
    if path is None:
        yield store, find_run(store, reference, suite)
        return
    from passbar.reports.importing import import_run

    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "run.db")) as scratch:
        yield scratch, import_run(scratch, path)


@contextlib.contextmanager
def open_side(store: Store, reference: str) -> Iterator[Side]:
    """Like `open_run`, for a comparison, which can also read a baseline file."""
    path = _file(reference)
    if path and is_baseline(path):
        yield read_baseline(read_text(path).encode(), display_path(path))
        return
    with open_run(store, reference) as (source, run):
        yield load_side(source, run, label=display_path(path) if path else "")


@contextlib.contextmanager
def open_baseline(store: Store, reference: str, suite: str, before: float) -> Iterator[Side]:
    """`latest` and `previous` count only the suite's finished runs that started before the one to be gated."""
    if reference in _RELATIVE:
        run = next(islice(finished_before(store, suite, before), _RELATIVE.index(reference), None), None)
        if run is None:
            raise PassbarError(f"This suite has no {reference} run to be the baseline. Run once without --baseline.")
        reference = run.id
    with open_side(store, reference) as side:
        if side.stored:
            require_finished(side.stored.run)
        yield side
