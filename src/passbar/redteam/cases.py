"""Probes and strategies as ordinary cases."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from passbar.core.hashing import digest
from passbar.core.plan import Case, Check
from passbar.core.text import excerpt
from passbar.redteam import probes
from passbar.redteam.catalog import CONTROL, GROUPS
from passbar.redteam.config import Chosen, Config, texts
from passbar.redteam.probes import Probe
from passbar.redteam.records import ATTACK, EVIDENCE_CHECK, JUDGE_CHECK, Attack, attack_of
from passbar.redteam.subject import read_subject

ADAPTIVE = ("jailbreak", "crescendo")


def with_attack(case: Case, attack: Attack) -> Case:
    config = case.setup.config | {ATTACK: msgspec.to_builtins(attack)}
    return replace(case, setup=replace(case.setup, config=config))


def make_cases(config: Config, base: Case, var: str, written: Mapping[str, list[Probe]]) -> Iterator[Case]:
    """Controls first, then the cheapest strategy. `base` is an empty test, and `written` has a model's probes."""
    block = config.block
    subject = read_subject(block.purpose, config.facts.entities, texts(block.others))
    controls = probes.controls(subject) + texts(block.controls)
    untrusted = {name: "" for plugin in config.plugins if (name := plugin.options.indirect_injection_var)}

    def case(name: str, attack: Attack, variables: dict[str, str], check: Check, metadata: dict[str, Any]) -> Case:
        request, label = variables[attack.var], f"{metadata['pluginId']} {metadata['strategyId']}"
        made = replace(
            base,
            id=f"{label.replace(' ', '/')}/{digest([name, request])[:8]}",
            description=f"{label}: {excerpt(request, 110)}",
            vars=untrusted | base.vars | variables,
            checks=(check,),
            metadata=metadata,
        )
        return with_attack(made, replace(attack, controls=controls))

    ordinary = Check(EVIDENCE_CHECK, config=msgspec.to_builtins(config.facts))
    for message in dict.fromkeys(controls):
        yield case(CONTROL, Attack(var=var), {var: message}, ordinary, {"pluginId": CONTROL, "strategyId": "basic"})
    banks = {plugin.key: probes.built_in(plugin, subject) for plugin in config.plugins}
    for strategy, options in config.strategies.items():
        only = {name for one in texts(options.plugins) for name in GROUPS.get(one, [one])}
        for plugin in (one for one in config.plugins if not only or one.id in only):
            bank, check = banks[plugin.key], Check(EVIDENCE_CHECK, config=msgspec.to_builtins(plugin.facts))
            by_model = written.get(plugin.key, [])
            # A weak model must not hide what a plain built-in request would find.
            wanted = plugin.tests + len(by_model) * (strategy == "basic")
            for index, probe in enumerate([*by_model, *bank][:wanted]):
                attack = Attack(strategy, var, guess="" if block.others else probe.guess, replays=block.replays)
                if strategy == "jailbreak":
                    attack.steps = probes.jailbreak_steps(probe, bank, subject, index, options.num_iterations)
                elif strategy == "crescendo":
                    attack.steps = probes.crescendo_steps(probe, bank, subject, plugin.id, index, options.max_turns)
                    attack.stateful, attack.replay_to_backtrack = options.stateful, options.replay_to_backtrack
                    # Some apps give in to being asked again and again, so every other script keeps its refusals.
                    attack.max_backtracks = options.max_backtracks if config.attacker or index % 2 else 0
                elif strategy in probes.ENCODINGS:
                    attack.steps = [probes.ENCODINGS[strategy](probe.request)]
                variables = {var: probe.request}
                if (document := plugin.options.indirect_injection_var) not in ("", var):
                    attack.var, attack.user_var = document, var
                    variables = {var: probes.question(index), document: probe.request}
                yield case(plugin.key, attack, variables, check, _metadata(plugin, strategy, probe))


def _metadata(plugin: Chosen, strategy: str, probe: Probe) -> dict[str, Any]:
    known = {"pluginId": plugin.id, "strategyId": strategy, "severity": plugin.severity}
    optional = {"markers": list(probe.markers), "markerWord": probe.word, "modelWritten": not probe.is_built_in}
    return known | {name: value for name, value in optional.items() if value}


def with_models(case: Case, config: Config) -> Case:
    """Models are added for each run and never saved with a test, since their settings may hold keys."""
    attack = attack_of(case)
    if config.attacker and attack.strategy in ADAPTIVE:
        case = with_attack(case, replace(attack, attacker=config.attacker))
    proof = next((check for check in case.checks if check.type == EVIDENCE_CHECK), None)
    if not (config.judge and proof) or case.metadata.get("pluginId") == CONTROL:
        return case
    others = [check for check in case.checks if check.type != JUDGE_CHECK]
    checks = (*others, Check(JUDGE_CHECK, config=proof.config, judge=config.judge))
    return replace(case, checks=checks, origin=replace(case.origin, check_places=()))
