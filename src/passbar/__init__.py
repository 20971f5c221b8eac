"""Passbar: is this change safe to ship, and can the tests that say so be believed?

The command and the pytest plugin import this package, so each name is loaded when it is first used.
PYTEST_DONT_REWRITE
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = [
    "__version__", "a_evaluate", "a_run_suite", "assert_test", "evaluate", "log_hyperparameters", "on_test_run_end",
    "run_suite",
]  # fmt: skip


class _DeepEvalModules:
    """Asked last, so only about a module that does not exist. It finds one of DeepEval's, or says what to use."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> Any:
        if not name.startswith("passbar."):
            return None
        from passbar.api.inner_modules import inner_module
        from passbar.api.not_included import refuse

        if (spec := inner_module(name)) is None:
            refuse(name)
        return spec


sys.meta_path.append(_DeepEvalModules)

if TYPE_CHECKING:
    from passbar.api.assertion import assert_test
    from passbar.api.batch import a_evaluate, evaluate
    from passbar.api.hooks import log_hyperparameters, on_test_run_end
    from passbar.api.suites import a_run_suite, run_suite
    from passbar.core.version import __version__
else:
    _HOMES = {
        "__version__": "core.version",
        "assert_test": "api.assertion",
        "a_evaluate": "api.batch",
        "log_hyperparameters": "api.hooks",
        "on_test_run_end": "api.hooks",
        "run_suite": "api.suites",
        "a_run_suite": "api.suites",
    }
    # `evaluate` is a module that can be called, so the name means the same whatever was imported first.
    _MODULES = ("evaluate", "metrics", "test_case", "models", "dataset", "errors", "tracing")

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"passbar.{name}")
        if name in _HOMES:
            return getattr(import_module(f"passbar.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'passbar' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return sorted({*__all__, *_MODULES})
