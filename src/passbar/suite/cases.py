"""A suite's tests, laid over defaultTest, as cases."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from passbar.core.errors import Location, PassbarError
from passbar.core.plan import NO_SETUP, Case, Check, Origin, Script, Setup
from passbar.core.yamlfile import location
from passbar.engine.score import SCORING
from passbar.engine.variables import TRANSFORM_VARS
from passbar.scripting.host import TRANSFORM, Hook, load_script
from passbar.scripting.templates import show, variables_of
from passbar.suite.assertions import AssertionLoader, Placed
from passbar.suite.format import OptionsEntry, TestEntry
from passbar.suite.providers import ProviderLoader
from passbar.suite.reader import ASSERT_SPELLINGS, Reader, listed
from passbar.suite.test_files import Written
from passbar.suite.variables import VariableLoader

_OPTION_NAMES = dict(zip(OptionsEntry.__struct_encode_fields__, OptionsEntry.__struct_fields__, strict=True))
_TEST_KEYS = frozenset(TestEntry.__struct_encode_fields__) - {"id"}
# What a test takes from defaultTest only if it does not set it.
_FALLBACKS = ("threshold", "assert_scoring_function", "provider", "provider_output", "providers", "prompts")


class _Layer(NamedTuple):
    """A test, a scenario's setting or a defaultTest, or several of them laid over each other."""

    entry: TestEntry
    variables: dict[str, Any]
    # Each `assert` list, and where it is.
    assertions: tuple[tuple[Any, Location], ...]
    # The options that were given: Passbar's own by field name, and those that are for the provider.
    options: dict[str, Any]
    config: dict[str, Any]
    verbatim: tuple[str, ...]

    def under(self, top: "_Layer") -> "_Layer":
        given = {name: value for name in _FALLBACKS if (value := getattr(top.entry, name)) is not None}
        named = {name: value for name in ("id", "description") if (value := getattr(top.entry, name)) != ""}
        return _Layer(
            replace(self.entry, metadata=self.entry.metadata | top.entry.metadata, **given, **named),
            self.variables | top.variables,
            self.assertions + top.assertions,
            self.options | top.options,
            self.config | top.config,
            self.verbatim + top.verbatim,
        )


class CaseLoader:
    def __init__(
        self,
        reader: Reader,
        providers: ProviderLoader,
        assertions: AssertionLoader,
        defaults: Sequence[Written],
        has_conversations: bool = False,
    ) -> None:
        self._reader, self._providers, self._assertions = reader, providers, assertions
        self._has_conversations = has_conversations
        self._variables = VariableLoader(reader)
        self._script = cache(self._load_script)
        default = _Layer(TestEntry(), {}, (), {}, {}, ())
        for written in defaults:
            default = default.under(self._layer(written, "defaultTest"))
        self._default = default._replace(entry=replace(default.entry, id="", description=""), assertions=())
        self._default_assertions = default.assertions
        self._default_options = OptionsEntry(**default.options)
        # Loaded at first use, since a suite in which every test sets its own judge needs no default one.
        self._default_checks: list[Placed] | None = None
        self._default_setup: Setup | None = None

    def _load_script(self, source: str | None, hook: Hook) -> Script | None:
        return load_script(source, self._reader.folder, hook, env=self._reader.env) if source else None

    def _layer(self, written: Written, what: str) -> _Layer:
        raw, where, reader = written.raw, written.where, self._reader
        entry = reader.entry(raw, TestEntry, where, what)
        if not isinstance(raw, dict):
            return _Layer(entry, {}, (), {}, {}, ())
        if raw and what == "a test" and _TEST_KEYS.isdisjoint(raw):
            reader.problem(where, f"{what} has no `vars`. Put its inputs under that key.")
        variables = (
            entry.vars
            if isinstance(entry.vars, dict)
            else self._variables.written(entry.vars, location(raw, "vars", where))
        )
        for holder, fields in (("vars", variables), ("metadata", entry.metadata)):
            if not (written.verbatim or ASSERT_SPELLINGS.isdisjoint(fields)):
                self._find_misplaced_checks(holder, raw[holder] if holder == "metadata" else fields, where)
        options, config = self._options(entry.options, location(raw, "options", where)) if entry.options else ({}, {})
        assertions = () if entry.assertions is None else ((entry.assertions, where),)
        return _Layer(entry, variables, assertions, options, config, tuple(variables) if written.verbatim else ())

    def _find_misplaced_checks(self, holder: str, fields: dict[str, Any], where: Location) -> None:
        for key in ASSERT_SPELLINGS.intersection(fields):
            if any(isinstance(item, dict) and "type" in item for item, _ in listed(fields[key], where)):
                message = f'"{key}" is inside "{holder}", so these checks would never run. Indent it like "{holder}".'
                self._reader.problem(location(fields, key, where), message)

    def _options(self, raw: Any, where: Location) -> tuple[dict[str, Any], dict[str, Any]]:
        entry = self._reader.entry(raw, OptionsEntry, where, "options")
        given = raw if isinstance(raw, dict) else {}
        own = {name: getattr(entry, name) for key, name in _OPTION_NAMES.items() if key in given}
        if "postprocess" in own:
            own.setdefault("transform", own.pop("postprocess"))
        return own, msgspec.to_builtins({key: value for key, value in given.items() if key not in _OPTION_NAMES})

    def cases(self, layers: Sequence[Written], index: int) -> list[Case]:
        """The cases of one test: several if it has list variables."""
        where = layers[-1].where
        own = self._layer(layers[0], "a test")
        for written in layers[1:]:
            own = own.under(self._layer(written, "a test"))
        default, entry = self._default, own.entry
        options = OptionsEntry(**default.options | own.options) if own.options else self._default_options
        placed = [] if options.disable_default_asserts else self._inherited(options)
        inherited = len(placed)
        for raw, place in own.assertions:
            placed = placed + self._assertions.all(raw, place, options)
        checks, places_of_each = tuple(zip(*placed, strict=True)) or ((), ())
        places = tuple(chain.from_iterable(places_of_each))
        scoring = entry.assert_scoring_function or default.entry.assert_scoring_function
        transform, setup = options.transform, self._setup(own, options, where)
        origin = Origin(where, index, inherited, () if places.count(where) == len(places) else places)
        variables = default.variables | own.variables if default.variables else own.variables
        return [
            Case(
                vars=chosen,
                checks=checks,
                description=str(entry.description),
                id=str(entry.id),
                threshold=default.entry.threshold if entry.threshold is None else entry.threshold,
                metadata=default.entry.metadata | entry.metadata,
                transform=self._script(transform, TRANSFORM) if transform else None,
                origin=origin,
                setup=replace(setup, var_scripts=scripts) if scripts else setup,
                scoring=self._script(scoring, SCORING) if scoring else None,
            )
            for chosen, scripts in self._variables.sets(
                variables, own.verbatim, not options.disable_var_expansion, where
            )
        ]

    def check(self, raw: Any, case: Case) -> Check:
        """One more assertion for a case that is already loaded."""
        placed = self._assertions.all([raw], case.origin.where, self._default_options)
        if not placed:
            problems = self._reader.take_problems()
            raise PassbarError(
                "a hook added an assertion that cannot run: " + " ".join(one.message for one in problems)
            )
        return placed[0][0]

    def _inherited(self, options: OptionsEntry) -> list[Placed]:
        if options is self._default_options and self._default_checks is not None:
            return self._default_checks
        placed = [one for raw, place in self._default_assertions for one in self._assertions.all(raw, place, options)]
        if options is self._default_options:
            self._default_checks = placed
        return placed

    def _setup(self, own: _Layer, options: OptionsEntry, where: Location) -> Setup:
        """Most tests add nothing to the default one, and share it."""
        entry = own.entry
        routes = (entry.provider, entry.provider_output, entry.providers, entry.prompts)
        is_default = not (own.options or own.config or own.verbatim) and routes == (None,) * 4
        if is_default and self._default_setup:
            return self._default_setup
        layer = self._default.under(own)
        entry = layer.entry
        variables_of(options.prefix + options.suffix)
        # A case with a recorded output calls nothing, so its provider needs no key.
        has_provider = entry.provider is not None and entry.provider_output is None
        setup = Setup(
            provider=self._providers.one(entry.provider, where) if has_provider else None,
            output=msgspec.to_builtins(entry.provider_output),
            providers=_names(entry.providers, where),
            prompts=_names(entry.prompts, where),
            prefix=options.prefix,
            suffix=options.suffix,
            config=layer.config,
            repeat=options.repeat,
            verbatim=layer.verbatim,
            transform_vars=self._script(options.transform_vars, TRANSFORM_VARS),
            store_output_as=options.store_output_as,
            in_conversation=self._has_conversations and not options.disable_conversation_var,
            alone=options.run_serially,
        )
        setup = NO_SETUP if setup == NO_SETUP else setup
        if is_default:
            self._default_setup = setup
        return setup


def _names(raw: Any, where: Location) -> tuple[str, ...] | None:
    return None if raw is None else tuple(show(item) for item, _ in listed(raw, where))
