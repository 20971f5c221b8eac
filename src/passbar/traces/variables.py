"""The variables that a suite's checks expect, for a trace that has only a question and an answer."""

from collections.abc import Callable

from msgspec.structs import replace

from passbar.core.plan import Plan
from passbar.core.results import Sample
from passbar.engine.memory import CONVERSATION


def as_suite_sample(plan: Plan) -> Callable[[Sample], Sample]:
    """Gives a trace's sample the variables that all tests share, and its question under the suite's name for that."""
    first = plan.cases[0].vars if plan.cases else {}
    constants = {name: value for name, value in first.items() if all(c.vars.get(name) == value for c in plan.cases)}
    varying = {name for case in plan.cases for name in case.vars} - constants.keys() - {CONVERSATION}
    # When the tests differ in one variable only, that one is the user's question.
    names = {"input", "query", "question"} | (varying if len(varying) == 1 else set())
    return lambda sample: replace(sample, vars=constants | dict.fromkeys(names, sample.prompt) | sample.vars)
