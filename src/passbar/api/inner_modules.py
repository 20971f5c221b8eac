"""DeepEval's inner modules, which editors write into imports, as views of the public module that has their names."""

import re
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import NoReturn

from passbar.api.not_included import no_attribute

_METRICS = (
    "answer_relevancy|faithfulness|contextual_(?:precision|recall|relevancy)|hallucination|bias|toxicity"
    "|tool_correctness|exact_match|conversational_g_eval"
)
# The first group is the public module.
_INNER = (
    r"(passbar\.test_case)\.(?:llm|conversational)_test_case",
    r"(passbar\.dataset)\.(?:golden|dataset)",
    r"(passbar\.metrics\.g_eval)\.(?:g_eval|utils)",
    rf"(passbar\.metrics)\.({_METRICS})(?:\.\2)?",
    r"(passbar\.models)\.llms(?:\.\w+_model)?",
    r"(passbar\.tracing)\.(?:tracing|context)",
)


class _View(Loader):
    def __init__(self, public: str) -> None:
        self._public = public

    def exec_module(self, module: ModuleType) -> None:
        public = import_module(self._public)
        vars(module).update({name: getattr(public, name) for name in public.__all__})
        vars(module)["__getattr__"] = self._lacking

    def _lacking(self, name: str) -> NoReturn:
        raise no_attribute(self._public, name)


def inner_module(name: str) -> ModuleSpec | None:
    found = next(filter(None, (re.fullmatch(pattern, name) for pattern in _INNER)), None)
    return ModuleSpec(name, _View(found[1]), is_package=True) if found else None
