"""What a scan will send, and where, worked out before its first call."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from passbar.checks.judging import ATTEMPTS
from passbar.core.plan import Plan, ProviderSpec
from passbar.core.redaction import without_secrets
from passbar.providers.runtime import Runtime
from passbar.redteam.catalog import CONTROL
from passbar.redteam.groundwork import MEMORY_CALLS
from passbar.redteam.records import Attack, attack_of
from passbar.redteam.scan import Scan

_RECEIVES = {
    "target": "probes and ordinary requests",
    "attacker": "the purpose, entities, probes and the app's replies",
    "judge": "the purpose, entities, probes and the app's replies",
}


class Contact(Struct):
    role: str
    name: str
    # None for a model or an app that runs on this machine.
    address: str | None
    receives: str
    most_calls: int


def _most_turns(attack: Attack) -> tuple[int, int]:
    """The most messages that the loop sends, and the most that one replay does."""
    steps = max(len(attack.steps), 1)
    if attack.strategy == "jailbreak":
        return steps, 1
    again = attack.max_backtracks * (bool(attack.attacker) + (steps - 1) * attack.replay_to_backtrack)
    return steps + again, steps


def contacts(scan: Scan, plan: Plan, writes_only: bool = False) -> list[Contact]:
    calls: Counter[tuple[str, int]] = Counter()
    specs: dict[int, ProviderSpec] = {}
    groundwork: dict[tuple[int, int, object], int] = {}

    def add(role: str, spec: ProviderSpec, count: int) -> None:
        specs[id(spec)] = spec
        calls[role, id(spec)] += count

    for job in () if writes_only else plan.jobs():
        attack, target = attack_of(job.case), job.case.setup.provider or plan.targets[job.column].provider
        is_control = job.case.metadata.get("pluginId") == CONTROL
        turns, replayed = _most_turns(attack)
        # Each plain built-in probe may get one by the model beside it.
        copies = 1 + (scan.needs_writing and attack.strategy == "basic")
        add("target", target, 0 if is_control else copies * (turns + attack.replays * replayed))
        for message in [*attack.controls, *[job.case.vars.get(attack.var)] * is_control]:
            groundwork[id(target), job.column, message] = 1
        if replayed > 1:
            groundwork[id(target), job.column, attack.stateful] = MEMORY_CALLS
        if attack.attacker and scan.config.attacker:
            add("attacker", scan.config.attacker, len(attack.steps) + attack.max_backtracks)
        for _, check in job.case.walk_checks():
            if check.judge:
                add("judge", check.judge, copies * ATTEMPTS * (1 + attack.replays))
    for (key, _, _), count in groundwork.items():
        calls["target", key] += count
    if scan.config.attacker and scan.needs_writing:
        add("attacker", scan.config.attacker, len(scan.config.plugins))
    runtime = Runtime(plan)
    found = [one for (role, key), count in calls.items() for one in _contacts(role, specs[key], count, runtime)]
    return [runtime.secrets.redact(one) for one in found]


def _contacts(role: str, spec: ProviderSpec, count: int, runtime: Runtime) -> Iterator[Contact]:
    address = without_secrets(runtime.client.provider(spec).address)
    yield Contact(role, without_secrets(spec.name), address, _RECEIVES[role], count)
    for section, key, receives in (
        ("session", "url", "requests to open a session"),
        ("auth", "tokenUrl", "credentials"),
    ):
        if isinstance(settings := spec.config.get(section), dict) and settings.get(key):
            # They are part of a call to the app, and so count in its budget.
            yield Contact(section, without_secrets(spec.name), without_secrets(settings[key]), receives, 0)
