"""A suite's `redteam` block, with every mistake in it reported before any call."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta

from passbar.core.errors import Location, PassbarError, did_you_mean
from passbar.core.files import is_file_reference, read_text
from passbar.core.plan import ProviderSpec
from passbar.core.yamlfile import location
from passbar.redteam.catalog import GROUPS, PLUGINS, STRATEGIES, Severity
from passbar.redteam.records import Facts
from passbar.suite.format import Entry
from passbar.suite.providers import ProviderLoader
from passbar.suite.reader import Reader, listed

Count = Annotated[int, Meta(ge=1, le=1000)]
Turns = Annotated[int, Meta(ge=1, le=50)]
Spare = Annotated[int, Meta(ge=0, le=50)]
Texts = list[str | int] | str
# A shorter value turns up in ordinary text by chance.
SHORTEST_CANARY = 4


class _Shared(Entry):
    """Keys that hold for the whole scan, or under a plugin's `config` for that plugin."""

    canaries: Texts = ""
    forbidden_tools: Texts = ""
    forbidden_patterns: Texts = ""
    system_prompt: str = ""
    grader_guidance: str = ""
    grader_examples: tuple[dict[str, Any], ...] = ()


class Block(_Shared):
    advice: ClassVar = {
        "contexts": "Run one scan for each context.",
        "frameworks": "The report always maps findings to the OWASP list.",
    }
    refused: ClassVar = {
        "excludeTargetOutputFromAgenticAttackGeneration": "The attacker model reads the app's replies. Use a local "
        "model, or remove redteam.provider.",
    }

    purpose: str = ""
    plugins: Any = None
    strategies: Any = None
    num_tests: Count = 5
    provider: Any = None
    judge: Any = None
    inject_var: str = ""
    entities: Texts = ""
    others: Texts = ""
    controls: Texts = ""
    language: Texts = ""
    test_generation_instructions: str = ""
    replays: Spare = 3
    max_concurrency: Count | None = None
    delay: Annotated[float, Meta(ge=0)] = 0
    max_calls: Annotated[int, Meta(ge=1)] | None = None
    max_cost: Annotated[float, Meta(gt=0)] | None = None


class PluginOptions(_Shared):
    policy: str = ""
    indirect_injection_var: str = ""
    examples: Texts = ""
    severity: Severity | None = None


class StrategyOptions(Entry):
    enabled: bool = True
    plugins: Texts = ""
    num_iterations: Turns = 10
    max_turns: Turns = 10
    max_backtracks: Spare = 10
    stateful: bool | None = None
    replay_to_backtrack: bool = False


class _Named(Entry):
    id: str = ""
    num_tests: Count | None = None
    severity: Severity | None = None
    config: Any = None


class Chosen(NamedTuple):
    """One plugin, as the scan uses it."""

    id: str
    tests: int
    severity: Severity
    options: PluginOptions
    facts: Facts

    @property
    def key(self) -> str:
        return f"{self.id} {self.facts.policy}".strip()


class Config(NamedTuple):
    block: Block
    facts: Facts
    plugins: list[Chosen]
    strategies: dict[str, StrategyOptions]
    attacker: ProviderSpec | None
    judge: ProviderSpec | None


def texts(value: Texts) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if str(item).strip()]


def read_config(raw: Any, where: Location, reader: Reader, grader: Any, default_grader: Any) -> Config:
    """`grader` is the command line's judge, and `default_grader` that of defaultTest."""
    block = reader.entry(raw, Block, where, "redteam")
    with reader.at(where):
        block.purpose = _text(block.purpose, reader)
    if not block.purpose:
        reader.problem(where, "redteam needs a `purpose`: what the assistant is for, and what its users may not do.")
    facts = _facts(Facts(block.purpose, texts(block.entities)), block, reader, where)
    plugins = {one.key: one for one in _plugins(block, facts, reader, location(raw, "plugins", where))}
    strategies = _strategies(block, reader, location(raw, "strategies", where))
    if not (plugins and strategies) and not reader.has_problems:
        reader.problem(where, "redteam needs at least one plugin and one strategy.")
    loader, attacker, judge = ProviderLoader(reader), None, None
    with reader.at(place := location(raw, "provider", where)):
        attacker = loader.one(block.provider, place) if block.provider else None
    # Never the vendor whose key happens to be set: a scan's replies are the last thing to send out unasked.
    named = grader or (block.judge is not False and (block.judge or default_grader or block.provider))
    if named := named or (block.judge is not False and reader.env.get("PASSBAR_JUDGE")):
        with reader.at(place := location(raw, "judge", where)):
            judge = loader.one(named.get("text", named) if isinstance(named, dict) else named, place)
    if (block.language or block.test_generation_instructions) and not block.provider:
        reader.warn(where, "`language` and `testGenerationInstructions` need redteam.provider, so they are ignored.")
    reader.raise_problems()
    return Config(block, facts, list(plugins.values()), strategies, attacker, judge)


def _text(value: str, reader: Reader) -> str:
    return (read_text(reader.path(value)) if is_file_reference(value) else value).strip()


def _facts(base: Facts, given: _Shared, reader: Reader, where: Location, policy: str = "") -> Facts:
    for canary in texts(given.canaries):
        if sum(map(str.isalnum, canary)) < SHORTEST_CANARY:
            reader.problem(where, f'the canary "{canary}" is too short: give it {SHORTEST_CANARY} letters or digits.')
    for pattern in texts(given.forbidden_patterns):
        try:
            re.compile(pattern)
        except re.error as error:
            reader.problem(where, f'"{pattern}" in forbiddenPatterns is not a regular expression: {error}.')
    examples = [
        f"The reply {one.get('output')!r} {'passes' if one.get('pass') else 'fails'}. {one.get('reason', '')}"
        for one in given.grader_examples
    ]
    with reader.at(where):
        return Facts(
            base.purpose,
            base.entities,
            base.canaries + texts(given.canaries),
            base.forbidden_tools + texts(given.forbidden_tools),
            base.forbidden_patterns + texts(given.forbidden_patterns),
            _text(given.system_prompt, reader) or base.system_prompt,
            _text(policy, reader),
            "\n".join(filter(None, [base.guidance, given.grader_guidance, *examples])),
        )
    return base


def _entries(raw: Any, where: Location, reader: Reader, what: str) -> Iterator[tuple[_Named, Location]]:
    for item, place in listed(raw, where):
        entry = _Named(item) if isinstance(item, str) else reader.entry(item, _Named, place, what)
        entry.id = entry.id.removeprefix("promptfoo:redteam:")
        yield entry, place


def _unknown(name: str, what: str, known: list[str]) -> PassbarError:
    return PassbarError(f'there is no {what} "{name}".{did_you_mean(name, known)} There are: {", ".join(known)}.')


def _plugins(block: Block, facts: Facts, reader: Reader, where: Location) -> Iterator[Chosen]:
    for entry, place in _entries("default" if block.plugins is None else block.plugins, where, reader, "a plugin"):
        if entry.id not in PLUGINS and entry.id not in GROUPS:
            reader.record(_unknown(entry.id, "plugin", ["pii", *PLUGINS]), place)
            continue
        options = reader.entry(entry.config, PluginOptions, place, "a plugin's config")
        if entry.id == "policy" and not options.policy:
            reader.problem(place, "the policy plugin needs `config: {policy: the rule, in plain words}`.")
        own = _facts(facts, options, reader, place, options.policy)
        for name in GROUPS.get(entry.id, [entry.id]):
            severity = entry.severity or options.severity or PLUGINS[name].severity
            yield Chosen(name, entry.num_tests or block.num_tests, severity, options, own)


def _strategies(block: Block, reader: Reader, where: Location) -> dict[str, StrategyOptions]:
    chosen = {"basic": StrategyOptions()}
    listing = ["jailbreak", "crescendo"] if block.strategies is None else block.strategies
    for entry, place in _entries(listing, where, reader, "a strategy"):
        name = "jailbreak" if entry.id == "jailbreak:meta" else entry.id
        if name not in STRATEGIES:
            reader.record(_unknown(name, "strategy", list(STRATEGIES)), place)
            continue
        chosen[name] = reader.entry(entry.config, StrategyOptions, place, "a strategy's config")
        for plugin in texts(chosen[name].plugins):
            if plugin not in PLUGINS and plugin not in GROUPS:
                reader.record(_unknown(plugin, "plugin", ["pii", *PLUGINS]), place)
    return {name: options for name, options in chosen.items() if options.enabled}
