"""Writing a run to a file, in the format that the file's name asks for."""

import contextlib
import os
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from passbar.core.errors import PassbarError
from passbar.core.files import draft_of
from passbar.core.results import Run
from passbar.store.database import Store

if TYPE_CHECKING:
    from passbar.comparison.changes import Comparison

Writer = Callable[[Store, Run, BinaryIO], None]

# By the end of the file's name. Modules are named, not imported, so that a run loads only the format it writes.
WRITERS = {
    ".html": "html.report:write_html",
    ".json": "results_json:write_json",
    ".jsonl": "results_json:write_jsonl",
    ".yaml": "results_yaml:write_yaml",
    ".yml": "results_yaml:write_yaml",
    ".csv": "plain_files:write_csv",
    ".txt": "plain_files:write_text",
    ".xml": "junit:write_junit",
    ".md": "markdown:write_markdown",
    ".baseline.json": "passbar.comparison.baseline:write_baseline",
}
# The formats whose writers also take the comparison with a baseline.
_SHOW_BASELINE = (".md", ".xml")


def writer_for(path: Path) -> Writer:
    """Call it before a run too, so that a bad name or folder costs no calls."""
    ending = max((ending for ending in WRITERS if path.name.lower().endswith(ending)), key=len, default=None)
    if ending is None:
        raise PassbarError(f"Cannot write {path}: its name must end in one of {', '.join(WRITERS)}.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise PassbarError(f"Cannot write {path}: it is a folder, or {folder} is not a writable folder.")
    module, _, function = WRITERS[ending].partition(":")
    writer: Writer = getattr(
        import_module(module if module.startswith("passbar.") else f"passbar.reports.{module}"), function
    )
    return writer


@contextlib.contextmanager
def replacing(path: Path, aside: str = "") -> Iterator[BinaryIO]:
    """`draft_of`, opened. With the default buffer, each result would be a system call."""
    with draft_of(path, aside) as draft, draft.open("wb", buffering=2**18) as file:
        yield file


def export_run(store: Store, run: Run, path: Path, against_baseline: "Comparison | None" = None) -> None:
    write: Callable[..., None] = writer_for(path)
    extra = [against_baseline] if path.suffix.lower() in _SHOW_BASELINE else []
    with replacing(path, f" The results are stored as run {run.id}.") as file:
        write(store, run, file, *extra)
