"""From a suite with a `redteam` block to a plan that the engine can run."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from passbar.core.errors import Location, PassbarError, Problem
from passbar.core.files import display_path
from passbar.core.plan import Case, Origin, Plan, assign_keys
from passbar.core.redaction import Secrets
from passbar.core.results import SCAN_SUFFIX
from passbar.engine.run import open_cache
from passbar.providers.budget import MAX_CALLS, MAX_COST, Budget
from passbar.providers.errors import ProviderError
from passbar.providers.runtime import Runtime
from passbar.redteam.attacker import write_probes
from passbar.redteam.cases import make_cases, with_models
from passbar.redteam.config import Chosen, Config, read_config
from passbar.redteam.probes import Probe
from passbar.redteam.records import ATTACK, TAG
from passbar.scripting.templates import undefined_in
from passbar.store.database import Store
from passbar.suite.load import load_suite
from passbar.suite.reader import Reader
from passbar.suite.selection import Selection

# A scan and an eval of one file are two histories.


@dataclass
class Scan:
    config: Config
    # Its cases are the saved probes if `is_saved`, and otherwise one empty test.
    base: Plan
    is_saved: bool
    warnings: list[Problem]
    # What the attacker model wrote, by plugin.
    written: dict[str, list[Probe]] = field(default_factory=dict)

    @property
    def needs_writing(self) -> bool:
        return bool(self.config.attacker) and not (self.is_saved or self.written)

    def cases(self) -> list[Case]:
        """With no model in them, as they are saved."""
        if self.is_saved:
            return [case for case in self.base.cases if ATTACK in case.setup.config]
        blank = self.base.cases[0]
        cases = make_cases(self.config, blank, self._user_variable(blank), self.written)
        where = Location(display_path(Path(self.base.source["paths"][0])))
        return [replace(case, origin=Origin(where, index)) for index, case in enumerate(cases)]

    def _user_variable(self, blank: Case) -> str:
        untrusted = {plugin.options.indirect_injection_var for plugin in self.config.plugins}
        prompts = [target.prompt for target in self.base.targets]
        used = [name for prompt in prompts for name in undefined_in(prompt.template, {"env": {}})]
        chosen = self.config.block.inject_var
        if any(prompt.script for prompt in prompts):
            return chosen or "prompt"
        if chosen and chosen not in used and chosen not in str([target.provider for target in self.base.targets]):
            raise PassbarError(f'No prompt uses "{chosen}", the injectVar, so no probe would reach the app.')
        usable = [name for name in dict.fromkeys(used) if name not in untrusted]
        free = [name for name in usable if name not in blank.vars] or usable
        if not chosen and len(free) != 1:
            among = f"one of {', '.join(free)}" if free else "a variable, and use it in the prompt"
            raise PassbarError(f"Which variable holds what the user types? Set redteam.injectVar to {among}.")
        return chosen or free[0]

    def plan(self) -> Plan:
        base, block = self.base, self.config.block
        cases = [with_models(case, self.config) for case in self.cases()]
        assign_keys(cases)
        settings = replace(
            base.settings,
            max_concurrency=block.max_concurrency or base.settings.max_concurrency,
            delay_ms=block.delay or base.settings.delay_ms,
        )
        return replace(
            base,
            cases=cases,
            settings=settings,
            suite=base.suite + SCAN_SUFFIX,
            description=base.description or f"Red team: {', '.join(one.provider.name for one in base.targets)}",
            tags=base.tags | {TAG: "model" if self.config.attacker else "scripted"},
            source=base.source | {"probes": msgspec.to_builtins(self.written)},
        )

    def write_probes(self, store: Store, limits: Mapping[str, str]) -> Budget:
        """Has the attacker model write probes. Built-in ones fill whatever it leaves. Returns what that spent."""
        model, cache = self.config.attacker, open_cache(store, self.base.environment())
        assert model

        async def one(plugin: Chosen, runtime: Runtime) -> None:
            try:
                found, why = await write_probes(model, plugin, self.config.block, runtime), ""
            except ProviderError as error:
                found, why = [], f" ({runtime.secrets.redact(str(error))})"
            self.written[plugin.key] = found
            if len(found) < plugin.tests:
                message = f"{model.name} wrote {len(found)} of {plugin.tests} probes for {plugin.id}{why}."
                self.warnings.append(Problem(Location(), f"{message} Built-in ones fill the rest."))

        async def every() -> Budget:
            async with Runtime(replace(self.plan(), env=self.base.env | dict(limits)), cache) as runtime:
                await asyncio.gather(*(one(plugin, runtime) for plugin in self.config.plugins))
                return runtime.client.budget

        try:
            return asyncio.run(every())
        finally:
            with store.transaction():
                cache.flush()


def limits_of(calls: float, cost: float | None) -> dict[str, str]:
    """A budget as the variables that the client reads. They are no part of a plan, so a resume may change them."""
    return {MAX_CALLS: str(calls), MAX_COST: str(inf if cost is None else cost)}


class _Listing(Secrets):
    def __init__(self) -> None:
        self.values: list[str] = []

    def add(self, secret: str) -> None:
        self.values.append(secret)


def _default_grader(written: Any) -> Any:
    for key in ("defaultTest", "options", "provider"):
        written = written.get(key) if isinstance(written, dict) else None
    return written


def load_scan(path: Path, selection: Selection, grader: str | None = None, will_call: bool = True) -> Scan:
    """A suite whose tests are probes already is run as it stands. Any other's tests are left to `eval`."""
    suite = load_suite(path, selection, callable_providers=False)
    if suite.redteam is None:
        raise PassbarError(f"{display_path(path)} has no `redteam` block. `passbar redteam init` writes one.")
    is_saved = any(ATTACK in case.setup.config for case in suite.plan.cases)
    reader = Reader(Path(suite.plan.folder), suite.plan.environment())
    default_grader = reader.fill_env(msgspec.to_builtins(_default_grader(suite.plan.source["config"])), Location())
    config = read_config(*suite.redteam, reader, grader, default_grader)
    chosen = selection if is_saved else replace(selection, tests=str(Path(__file__).with_name("blank.yaml")))
    loaded = load_suite(path, replace(chosen, grader=grader), start_hooks=will_call)
    runtime, secrets = Runtime(loaded.plan), _Listing()
    for model in filter(None, (config.attacker, config.judge)):
        runtime.client.provider(model)
        secrets.learn([model.id, model.config, model.env])
    # The attacker's settings are stored with each case, even one that never calls it.
    plan = replace(loaded.plan, secrets=[*loaded.plan.secrets, *reader.secrets, *secrets.values])
    # The empty test lacks the variable that the probes will fill.
    warnings = [one for one in loaded.warnings if is_saved or "blank.yaml" not in one.where.file]
    return Scan(config, plan, is_saved, warnings + reader.warnings)
