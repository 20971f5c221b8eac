"""A suite's extension hooks. They share a worker, so a hook sees the state that earlier ones left."""

import asyncio
import atexit
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from passbar.core.plan import Case, Check, Plan, Target
from passbar.core.results import Cell
from passbar.scripting.context import describe_case, describe_result
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import BlockingHost, Hook

HOOK_NAMES = ("beforeAll", "beforeEach", "afterEach", "afterAll")
HOOK_SECONDS = 600.0
EXTENSION = Hook("extension_hook", ("hookName", "context"), seconds=HOOK_SECONDS, workers=1, mutates=True)

# Hooks start while a suite loads, since beforeAll may change its tests. A plan is plain data and cannot hold them.
_started: dict[str, "Extensions"] = {}


class _ChangedTest(msgspec.Struct):
    vars: dict[str, Any] = {}
    metadata: dict[str, Any] = {}
    description: str = ""
    threshold: float | None = None
    assertions: list[Any] = msgspec.field(default_factory=list, name="assert")


class _ChangedResult(msgspec.Struct, rename="camel"):
    named_scores: dict[str, float] = {}
    metadata: dict[str, Any] = {}


class Extensions:
    def __init__(self, plan: Plan, read_check: Callable[[Any, Case], Check] | None = None) -> None:
        """`read_check` makes a check of an assertion that beforeEach adds."""
        if earlier := _started.get(plan.suite):
            earlier.close()
        self._suite, self._scripts, self._read_check = plan.suite, plan.extensions, read_check
        self._host = BlockingHost(Path(plan.folder), plan.environment())
        self._described: dict[str, Any] = {}
        _started[plan.suite] = self
        atexit.register(self.close)

    @staticmethod
    def of(plan: Plan) -> "Extensions":
        """The hooks that the suite's loader started, or else new ones, whose beforeAll cannot change the plan."""
        if plan.suite not in _started:
            Extensions(plan).before_all({"tests": [describe_case(case, case.vars) for case in plan.cases]})
        return _started[plan.suite]

    def close(self) -> None:
        if _started.get(self._suite) is self:
            del _started[self._suite]
            atexit.unregister(self.close)
            self._host.close()

    def _wants(self, name: str) -> bool:
        return any(script.function == name or script.function not in HOOK_NAMES for script in self._scripts)

    def _call(self, name: str, context: dict[str, Any], part: str) -> Any:
        """That part of the context, after each hook in turn has had it."""
        for script in self._scripts:
            if script.function in HOOK_NAMES and script.function != name:
                continue
            arguments = (context,) if script.function == name else (name, context)
            try:
                returned = self._host.call(script, EXTENSION, *arguments)
            except ScriptError as error:
                raise ScriptError(f"the {name} hook in {script.path} failed: {error}") from None
            if isinstance(returned, dict) and isinstance(returned.get(part), dict):
                context = context | {part: returned[part]}
        return context.get(part)

    def before_all(self, suite: dict[str, Any]) -> dict[str, Any]:
        self._described = dict(self._call("beforeAll", {"suite": suite}, "suite"))
        return self._described

    async def before_each(self, case: Case) -> Case:
        if not self._wants("beforeEach"):
            return case
        test = describe_case(case, case.vars)
        returned = await asyncio.to_thread(self._call, "beforeEach", {"test": test}, "test")
        if returned == test:
            return case
        changed = _typed(returned, _ChangedTest, "beforeEach")
        known = list(zip(msgspec.json.decode(msgspec.json.encode(test["assert"])), case.checks, strict=True))
        checks = tuple(self._check(assertion, known, case) for assertion in changed.assertions)
        return replace(
            case,
            vars=changed.vars,
            metadata=changed.metadata,
            description=changed.description,
            threshold=changed.threshold,
            checks=checks,
            origin=case.origin if checks == case.checks else replace(case.origin, check_places=()),
        )

    def _check(self, assertion: Any, known: list[tuple[Any, Check]], case: Case) -> Check:
        for described, check in known:
            if described == assertion:
                return check
        if not self._read_check:
            raise ScriptError("the beforeEach hook changed an assertion, which only `passbar eval` allows")
        return self._read_check(assertion, case)

    async def after_each(self, cell: Cell, target: Target) -> Cell:
        """The hook may add named scores and metadata. It cannot change the verdict."""
        if not self._wants("afterEach"):
            return cell
        result = describe_result(cell, target)
        context = {"test": describe_case(cell.case, cell.sample.vars), "result": result}
        changed = _typed(
            await asyncio.to_thread(self._call, "afterEach", context, "result"), _ChangedResult, "afterEach"
        )
        added = {key: value for key, value in changed.metadata.items() if result["metadata"].get(key) != value}
        reply = replace(cell.sample.reply, metadata=cell.sample.reply.metadata | added)
        named = cell.named_scores | changed.named_scores
        return replace(cell, named_scores=named, sample=replace(cell.sample, reply=reply))

    def after_all(self, run_id: str, cells: Iterable[Cell], plan: Plan) -> None:
        try:
            if self._wants("afterAll"):
                context = {
                    "evalId": run_id,
                    "suite": self._described,
                    "config": plan.source.get("config", {}),
                    "prompts": [
                        {"raw": one.prompt.template, "label": one.prompt.name, "provider": one.provider.name}
                        for one in plan.targets
                    ],
                    "results": [describe_result(cell, plan.targets[cell.column]) for cell in cells],
                }
                self._call("afterAll", context, "")
        finally:
            self.close()


Changed = TypeVar("Changed", _ChangedTest, _ChangedResult)


def _typed(returned: Any, kind: type[Changed], name: str) -> Changed:
    try:
        return msgspec.convert({key: value for key, value in returned.items() if value is not None}, kind)
    except msgspec.ValidationError as error:
        raise ScriptError(f"the {name} hook returned something that cannot be used: {error}") from None
