"""Checks on how the reply came, not on what it says."""

import math

from passbar.checks.base import CheckError, Trial, Verdict, at_most, check, graded, vet_share
from passbar.checks.matching import one_text

# OpenAI reports a very unlikely token as -9999, whose exponential no float holds.
_LARGEST_EXPONENT = 700


@check("latency", needs_value=False, needs_threshold=True)
def latency(trial: Trial) -> Verdict:
    """The call took at most `threshold` milliseconds. A cached reply counts with the time its real call took."""
    milliseconds = trial.sample.reply.latency_ms
    return at_most(trial, milliseconds, f"latency of {milliseconds:.0f} ms is")


@check("cost", needs_value=False, needs_threshold=True)
def cost(trial: Trial) -> Verdict:
    """The call cost at most `threshold` dollars. An unknown cost is an error."""
    dollars = trial.sample.reply.cost
    if dollars is None:
        raise CheckError("the cost of this call is unknown. Set inputCost and outputCost in the provider's config.")
    return at_most(trial, dollars, f"cost of ${dollars:.6g} is")


@check("finish-reason", vet=one_text)
def finish_reason(trial: Trial) -> Verdict:
    """The reply ended for the given reason: stop, length, tool_calls or content_filter."""
    reason = trial.sample.reply.finish_reason
    if reason is None:
        raise CheckError("the provider gave no finish reason")
    return Verdict(reason.lower() == one_text(trial.value).lower(), f'the finish reason is "{reason}"')


def _perplexity(trial: Trial) -> float:
    logprobs = [token["logprob"] for token in trial.sample.reply.logprobs]
    if not logprobs:
        raise CheckError("the provider gave no log-probabilities. Set logprobs: true in its config, if it has them.")
    return math.exp(min(-math.fsum(logprobs) / len(logprobs), _LARGEST_EXPONENT))


@check("perplexity", needs_value=False, needs_threshold=True, needs_logprobs=True)
def perplexity(trial: Trial) -> Verdict:
    """The output's perplexity, from the provider's log-probabilities, is at most `threshold`."""
    measured = _perplexity(trial)
    return at_most(trial, measured, f"perplexity of {measured:.4g} is")


@check("perplexity-score", needs_value=False, needs_threshold=True, needs_logprobs=True, vet_check=vet_share)
def perplexity_score(trial: Trial) -> Verdict:
    """1 / (1 + perplexity), which is at most 0.5, reaches `threshold`."""
    return graded(trial, "perplexity score", 1 / (1 + _perplexity(trial)), 0)
