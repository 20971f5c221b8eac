"""DeepEval's two decorators for a test file. They act on the pytest session, and do nothing outside one."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from passbar.api.record import plain
from passbar.core.redaction import without_secrets
from passbar.core.text import as_text

F = TypeVar("F", bound=Callable[[], Any])


def as_tags(hyperparameters: Mapping[str, Any] | None) -> dict[str, str]:
    return {name: as_text(value) for name, value in without_secrets(plain(dict(hyperparameters or {}))).items()}


def log_hyperparameters(function: F) -> F:
    """Label the session's run with the mapping that `function` returns."""
    if plugin := sys.modules.get("passbar.pytest_plugin"):
        plugin.tags.update(as_tags(function()))
    return function


def on_test_run_end(function: F) -> F:
    """Call `function` when the session ends. Under xdist, each worker that imported it does."""
    if plugin := sys.modules.get("passbar.pytest_plugin"):
        plugin.at_end.append(function)
    return function
