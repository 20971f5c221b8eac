"""How many cases a comparison needs, and when one may stop early."""

import math

from passbar.core.intervals import Z

_Z_OF_POWER = 0.841621


def cases_needed(changing: float, difference: float) -> int:
    """For 80% power to find a true `difference` in pass rate, when a share `changing` of cases change either way."""
    if not 0 < abs(difference) <= changing <= 1:
        raise ValueError("the difference must be above 0, and no larger than the share of cases that change.")
    return math.ceil((Z + _Z_OF_POWER) ** 2 * (changing - difference**2) / difference**2)


def e_value(better: int, worse: int) -> float:
    """Evidence of a change that stays valid however often it is looked at. Stop at 20, with cases in random order."""
    changed = better + worse
    logarithm = changed * math.log(2) + math.lgamma(better + 1) + math.lgamma(worse + 1) - math.lgamma(changed + 2)
    return math.exp(logarithm) if logarithm < 700 else math.inf
