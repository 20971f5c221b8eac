"""`eval --watch`: running a suite again whenever one of its files changes."""

import contextlib
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from passbar.cli.common import note
from passbar.cli.main import EXIT_INTERRUPTED
from passbar.core.errors import InputError, PassbarError
from passbar.suite.config_files import SUITE_NAMES
from passbar.suite.reader import SuiteError, matching_files

LOOK_EVERY_SECONDS = 0.25

# Given a function to tell of the suite's files, it runs the suite and returns the exit code.
Evaluate = Callable[[Callable[[set[Path]], None]], int]


def _stamps(patterns: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for pattern in patterns:
        # Editors replace a file in two steps, and a provider's id need not be a path at all.
        with contextlib.suppress(OSError):
            for path in matching_files(pattern):
                stamps[path.absolute()] = (facts := path.stat()).st_mtime_ns, facts.st_size
    return stamps


def keep_running(evaluate: Evaluate, configs: list[Path]) -> NoReturn:
    """Until Ctrl-C. A mistake in the suite is shown, and the watch goes on."""
    watched = {path / name for path in configs or [Path()] for name in SUITE_NAMES if path.is_dir()}
    watched |= {*configs, Path(".env")}
    seen: dict[Path, tuple[int, int]] = {}

    def add(files: set[Path]) -> None:
        seen.update(_stamps(files) | seen)
        watched.update(files)

    with contextlib.suppress(KeyboardInterrupt):
        while True:
            # Taken before the run, so that an edit made during it starts another.
            seen.clear()
            seen.update(_stamps(watched))
            try:
                if evaluate(add) == EXIT_INTERRUPTED:
                    break
            except (PassbarError, OSError) as error:
                for line in str(error).splitlines():
                    note(line, "error")
                if isinstance(error, InputError):
                    named = error.files if isinstance(error, SuiteError) else set()
                    add(named | {Path(problem.where.file) for problem in error.problems})
            note("watching for changes. Ctrl-C stops.")
            while _stamps(watched) == seen:
                time.sleep(LOOK_EVERY_SECONDS)
    raise SystemExit(EXIT_INTERRUPTED)
