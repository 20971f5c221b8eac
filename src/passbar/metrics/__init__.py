"""What a test case is measured by. Each built-in metric is a check that YAML suites have too."""

from passbar.metrics.assertion import Assertion
from passbar.metrics.base_metric import BaseConversationalMetric, BaseMetric
from passbar.metrics.exact import ExactMatchMetric, ToolCorrectnessMetric
from passbar.metrics.g_eval import ConversationalGEval, GEval
from passbar.metrics.itemised import (
    AnswerRelevancyMetric,
    BiasMetric,
    ContextualPrecisionMetric,
    ContextualRecallMetric,
    ContextualRelevancyMetric,
    FaithfulnessMetric,
    HallucinationMetric,
    ToxicityMetric,
)

__all__ = [
    "AnswerRelevancyMetric", "Assertion", "BaseConversationalMetric", "BaseMetric", "BiasMetric",
    "ContextualPrecisionMetric", "ContextualRecallMetric", "ContextualRelevancyMetric", "ConversationalGEval",
    "ExactMatchMetric", "FaithfulnessMetric", "GEval", "HallucinationMetric", "ToolCorrectnessMetric", "ToxicityMetric",
]  # fmt: skip
