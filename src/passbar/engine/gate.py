"""Whether a run may ship."""

import math
from collections.abc import Mapping

from passbar.core.errors import PassbarError
from passbar.core.results import Gate, Summary
from passbar.core.text import plural
from passbar.providers.client import env_number


def required_rate(given: float | None, has_baseline: bool, env: Mapping[str, str]) -> float:
    rate = env_number(env, "PROMPTFOO_PASS_RATE_THRESHOLD", 0 if has_baseline else 100) if given is None else given
    # 0.9 would let nearly everything through, and is almost surely meant as 90.
    if 0 < rate < 1 or not 0 <= rate <= 100:
        raise PassbarError(f"The pass rate is a percentage from 0 to 100, not {rate:g}. For nine in ten, write 90.")
    return rate


def decide(summary: Summary, pass_rate: float = 100, halted: str | None = None) -> Gate:
    """`pass_rate` is the percentage of checked cells that must pass. Errors count against it."""
    if halted:
        return Gate(False, f"the run was halted because {halted}")
    if not summary.checked:
        return Gate(True, f"nothing was checked: {plural(summary.unchecked, 'result')} without a deciding check")
    # Rounded down, so that a rate which misses the bar is never shown as reaching it.
    shown = math.floor(1000 * summary.passed / summary.checked) / 10
    reached = summary.passed * 100 >= pass_rate * summary.checked - 1e-9
    reasons = [] if reached else [f"the pass rate of {shown:g}% is under the required {pass_rate:g}%"]
    if summary.mandatory_failures:
        reasons.insert(0, f"{plural(summary.mandatory_failures, 'mandatory result')} did not pass")
    if reasons:
        return Gate(False, ", and ".join(reasons))
    if summary.passed == summary.checked:
        return Gate(True, "every checked result passed")
    return Gate(True, f"the pass rate of {shown:g}% reaches the required {pass_rate:g}%")
