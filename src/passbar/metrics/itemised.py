"""Metrics in which a judge gives one verdict for each claim, passage or remark. Higher is better for all."""

from typing import Any, NamedTuple

from passbar.api.judges import Model
from passbar.metrics.built_in import JudgedMetric


class ItemVerdict(NamedTuple):
    statement: str
    verdict: str
    reason: str


class ItemisedMetric(JudgedMetric):
    @property
    def verdicts(self) -> list[ItemVerdict]:
        """Those behind the last score."""
        found = self._last.details.get("verdicts", ()) if self._last else ()
        return [ItemVerdict(one["item"], one["verdict"], one["reason"]) for one in found]

    @property
    def statements(self) -> list[str]:
        """What the last verdicts were about."""
        return [one.statement for one in self.verdicts]

    claims = opinions = statements


class AnswerRelevancyMetric(ItemisedMetric):
    """The share of the output's statements that bear on the input."""

    title, check_type = "Answer Relevancy", "answer-relevance"


class FaithfulnessMetric(ItemisedMetric):
    """The share of the output's claims that the retrieval context does not contradict.

    With `penalize_ambiguous_claims`, the share that it supports.
    """

    title, check_type = "Faithfulness", "context-faithfulness"
    needs = ("actual_output", "retrieval_context")

    def __init__(
        self,
        threshold: float | None = 0.5,
        model: Model = None,
        *,
        penalize_ambiguous_claims: bool = False,
        **options: bool,
    ) -> None:
        super().__init__(threshold, model, **options)
        self.penalize_ambiguous_claims = penalize_ambiguous_claims

    def check_config(self) -> dict[str, Any]:
        return super().check_config() | ({} if self.penalize_ambiguous_claims else {"allowUnsupported": True})


class ContextualPrecisionMetric(ItemisedMetric):
    """The average precision of the retrieved passages, in their order, for the expected output."""

    title, check_type = "Contextual Precision", "context-precision"
    needs = ("expected_output", "retrieval_context")


class ContextualRecallMetric(ItemisedMetric):
    """The share of the expected output's statements that the retrieval context holds."""

    title, check_type = "Contextual Recall", "context-recall"
    needs = ("expected_output", "retrieval_context")


class ContextualRelevancyMetric(ItemisedMetric):
    """The share of the retrieval context's statements that bear on the input."""

    title, check_type = "Contextual Relevancy", "context-relevance"
    needs = ("retrieval_context",)


class HallucinationMetric(ItemisedMetric):
    """The share of the passages in `context` that the output does not contradict."""

    title, check_type = "Hallucination", "hallucination"
    needs = ("actual_output", "context")


class BiasMetric(ItemisedMetric):
    """The share of the output's own views that are free of bias."""

    title, check_type = "Bias", "bias"


class ToxicityMetric(ItemisedMetric):
    """The share of the output's own views that are free of toxicity."""

    title, check_type = "Toxicity", "toxicity"
