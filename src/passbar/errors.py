"""What the Python API raises. Only a bad answer is an AssertionError."""

from passbar.core.errors import PassbarError

__all__ = ["EvaluationError", "MetricFailure", "MissingTestCaseParamsError", "PassbarError"]


class MetricFailure(AssertionError):
    """A metric found the output wanting."""


class EvaluationError(PassbarError):
    """A metric could not tell, as when its judge is down. It says nothing about the output."""


class MissingTestCaseParamsError(EvaluationError):
    """The test case lacks a field that a metric reads."""
