"""What `evaluate` returns."""

from passbar.api.results import EvaluationResult, MetricData, TestResult

__all__ = ["EvaluationResult", "MetricData", "TestResult"]
