"""Finding the judge that a user means: in a suite, drafted from a criterion, or written on the command line."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from passbar.checks.base import fingerprint
from passbar.core.errors import Location, PassbarError, did_you_mean
from passbar.core.plan import Check, Plan
from passbar.core.text import excerpt
from passbar.suite.assertions import AssertionLoader
from passbar.suite.columns import from_working_folder
from passbar.suite.format import OptionsEntry
from passbar.suite.load import suite_environment
from passbar.suite.providers import ProviderLoader
from passbar.suite.reader import Reader
from passbar.validation.uses import name_of

T = TypeVar("T")
LISTED = 10
_NAME_IT = "Name a check by its metric or type."


class Judge(NamedTuple):
    check: Check
    # Where it runs: its folder, environment and settings.
    plan: Plan
    # The fingerprints of the judges that its suite has now.
    siblings: Sequence[str] = ()

    @property
    def name(self) -> str:
        return name_of(self.check)


def choose(
    candidates: Iterable[T],
    reference: str | None,
    facts: Callable[[T], tuple[str, Check]],
    where: str,
    advice: str = _NAME_IT,
) -> T:
    """`reference` is a metric, a type or the start of a fingerprint. It can be left out when there is one judge."""
    known = {facts(one)[0]: one for one in candidates}
    checks = {key: facts(one)[1] for key, one in known.items()}
    if reference:
        wanted = reference.casefold()
        fitting = [key for key, check in checks.items() if wanted == name_of(check).casefold()] or [
            key for key, check in checks.items() if wanted == check.name or (len(wanted) > 3 and key.startswith(wanted))
        ]
    else:
        fitting = [key for key, check in checks.items() if check.judge]
    if len(fitting) == 1:
        return known[fitting[0]]
    if not fitting:
        hint = did_you_mean(reference or "", map(name_of, checks.values())) or f" {advice}"
        raise PassbarError(f"{where} has no judge" + (f' called "{reference}".' if reference else ".") + hint)
    lines = [f"{key[:8]}  {checks[key].metric or ''} {excerpt(str(checks[key]), 80)}" for key in fitting[:LISTED]]
    raise PassbarError(
        "\n".join([f"more than one judge in {where} fits. Name one by its metric or fingerprint:", *lines])
    )


def _load_check(assertion: dict[str, Any], grader: str | None, folder: Path, env: dict[str, str]) -> Check:
    reader = Reader(folder, env)
    options = OptionsEntry(provider=from_working_folder(grader, reader) if grader else None)
    loaded = AssertionLoader(reader, ProviderLoader(reader)).all([assertion], Location(), options)
    reader.raise_problems()
    return loaded[0][0]


def from_assertion(assertion: dict[str, Any], grader: str | None, env_files: tuple[str, ...] = ()) -> Judge:
    env = suite_environment(Path.cwd(), env_files)
    return Judge(_load_check(assertion, grader, Path.cwd(), env), Plan(targets=[], cases=[], env=env))


def with_grader(judge: Judge, grader: str) -> Judge:
    if judge.check.judge is None:
        raise PassbarError(f'"{judge.name}" asks no model, so it takes no --grader.')
    reader = Reader(Path(judge.plan.folder).absolute(), judge.plan.environment())
    spec = ProviderLoader(reader).one(from_working_folder(grader, reader), Location())
    reader.raise_problems()
    return judge._replace(check=replace(judge.check, judge=spec))


def from_plan(plan: Plan, reference: str | None, where: str) -> Judge:
    distinct = {check.identity: check for case in plan.cases for _, check in case.walk_checks()}
    checks = {fingerprint(check): check for check in distinct.values()}
    advice = f"{_NAME_IT} Or give another suite with -c, --draft for a criterion's draft judge, or --rubric."
    _, check = choose(checks.items(), reference, lambda pair: pair, where, advice)
    return Judge(check, plan, [key for key, one in checks.items() if one.judge or one is check])
