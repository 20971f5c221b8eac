"""What a check is given, what it returns, and how it is registered."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.hashing import digest
from passbar.core.plan import Case, Check, ProviderSpec
from passbar.core.registry import Registry
from passbar.core.results import Reply, Sample
from passbar.core.text import as_text
from passbar.providers.runtime import Runtime
from passbar.scripting.templates import fill_data, is_template, render, undefined_in

# Set in a check's config when its value came from a file, whose content is never run as a template.
VALUE_IS_DATA = "valueIsData"


class CheckError(PassbarError):
    """The check could not tell. `details` are kept with the score, such as a judge's unreadable reply."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


@dataclass(slots=True)
class Trial:
    """One check on one sample."""

    check: Check
    case: Case
    sample: Sample
    runtime: Runtime
    # The check's value with variables filled in, and the output after the check's own transform.
    value: Any
    output: Any
    provider: ProviderSpec | None = None
    repeat: int = 0
    # Every reply that a judge gave for this trial, so that each one's cost is counted.
    judge_replies: list[Reply] = field(default_factory=list)

    @property
    def text(self) -> str:
        return as_text(self.output)

    def threshold(self, default: float) -> float:
        return default if self.check.threshold is None else self.check.threshold

    def fill(self, template: str) -> str:
        """A blank where a variable should be would make the check test something else, so it is an error."""
        if not is_template(template):
            return template
        variables = {"env": self.runtime.env, **self.sample.vars}
        if self.check.config.get(VALUE_IS_DATA):
            return fill_data(template, self.sample.vars)
        for name in undefined_in(template, variables):
            raise CheckError(f'the check uses "{name}", which the test does not define.{did_you_mean(name, variables)}')
        return render(template, variables)


class Verdict(NamedTuple):
    """`reason` states what was found, so that it is as true under `not-`. Without `score`, it is 1 or 0."""

    passed: bool
    reason: str
    score: float | None = None
    named: dict[str, float] | None = None
    details: dict[str, Any] | None = None
    # Set for a failure that `not-` must not turn into a pass, such as a script that threw.
    final: bool = False


def reaches(score: float, threshold: float) -> bool:
    """A mean, or the likeness of identical texts, must not miss its threshold by a rounding error."""
    return score >= threshold - 1e-9


def graded(trial: Trial, what: str, score: float, default_threshold: float) -> Verdict:
    """The verdict on a measure that must reach the check's threshold."""
    threshold = trial.threshold(default_threshold)
    passed = reaches(score, threshold)
    side = "reaches" if passed else "is under"
    return Verdict(passed, f"{what} of {score:.4g} {side} the threshold of {threshold:g}", min(max(score, 0), 1))


def at_most(trial: Trial, measured: float, found: str, default_limit: float = 0) -> Verdict:
    """The verdict on a measure that must not pass the check's threshold. `found` opens the reason."""
    limit = trial.threshold(default_limit)
    return Verdict(measured <= limit, f"{found} {'within' if measured <= limit else 'over'} the limit of {limit:g}")


def vet_share(check: Check) -> None:
    if not 0 <= (check.threshold or 0) <= 1:
        raise CheckError(f"{check.type} scores from 0 to 1, so its threshold cannot be {check.threshold:g}.")


Run = Callable[[Trial], Verdict | Awaitable[Verdict]]
AnyRun = TypeVar("AnyRun", bound=Run)


@dataclass(frozen=True)
class CheckType:
    run: Run
    # Raises PassbarError for a value that cannot work. It is called before the run, and again on a filled-in template.
    vet: Callable[[Any], object] | None = None
    # The same for its threshold and config, called before the run.
    vet_check: Callable[[Check], object] | None = None
    needs_value: bool = True
    needs_threshold: bool = False
    # Whether the call that makes the output should ask for log-probabilities.
    needs_logprobs: bool = False
    # How many calls it usually makes to a judge. Above 0, it needs one.
    judge_calls: int = 0
    # Its instructions to the judge. They are part of its fingerprint, so rewording them makes validations stale.
    instructions: str = ""
    # Instructions that a model wrote for one check, such as G-Eval's steps. They are part of its fingerprint too.
    written_instructions: Callable[[Check], Any] | None = None
    # An "embedding" judge turns text into vectors. With `needs_embedder`, a check has one beside its text judge.
    judge_kind: Literal["text", "embedding"] = "text"
    needs_embedder: bool = False
    # Made by the Python API only, so a suite cannot name it.
    python_only: bool = False


check_types: Registry[CheckType] = Registry(
    "passbar.checks", ("matching", "scripts", "rubric", "structure", "reply_facts", "overlap", "refusal", "similarity")
)


def check(name: str, **facts: Any) -> Callable[[AnyRun], AnyRun]:
    """Register a function as a check type. Its docstring is the type's entry in the reference."""

    def register(run: AnyRun) -> AnyRun:
        check_types.add(name, CheckType(run, **facts))
        return run

    return register


def suite_types() -> dict[str, CheckType]:
    """The types that a suite can name."""
    return {name: kind for name, kind in check_types.items() if not kind.python_only}


def fingerprint(check: Check) -> str:
    """Names exactly what gave a verdict: type, parameters, judge model and the judge's instructions."""
    fixed = _fingerprint(check.identity, check.type if check.judge and not check.judge_prompt else "")
    kind = check_types.get(check.type) if check.judge else None
    written = kind.written_instructions(check) if kind and kind.written_instructions else None
    return digest([fixed, written])[:16] if written else fixed


@lru_cache(maxsize=4096)
def _fingerprint(identity: str, instructed_type: str) -> str:
    kind = check_types.get(instructed_type) if instructed_type else None
    return digest([identity, kind.instructions if kind else ""])[:16]
