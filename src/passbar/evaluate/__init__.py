"""`evaluate` and its options. Calling this module calls the function, as DeepEval uses the one name for both."""

import sys
from types import ModuleType

from passbar.api.assertion import assert_test
from passbar.api.batch import a_evaluate, evaluate
from passbar.api.configs import AsyncConfig, CacheConfig, DisplayConfig, ErrorConfig

__all__ = ["AsyncConfig", "CacheConfig", "DisplayConfig", "ErrorConfig", "a_evaluate", "assert_test", "evaluate"]


class _CallableModule(ModuleType):
    __call__ = __wrapped__ = staticmethod(evaluate)


sys.modules[__name__].__class__ = _CallableModule
