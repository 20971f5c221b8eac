"""A suite's `providers`, and the judges that its checks name."""

from typing import Any

import msgspec

from passbar.checks.judging import DEFAULT_JUDGES, default_judge
from passbar.core.errors import Location, PassbarError
from passbar.core.plan import ProviderSpec
from passbar.core.yamlfile import location
from passbar.scripting.host import TRANSFORM, load_script
from passbar.scripting.templates import show
from passbar.suite.format import Fields, NonNegative, ProviderEntry
from passbar.suite.reader import Reader, listed


class _SharedSettings(msgspec.Struct, rename="camel"):
    """Settings that mean the same on every provider, so their types can be checked here."""

    max_retries: int = 0
    timeout_ms: NonNegative = 0
    cache: bool = False
    headers: Fields = {}
    query_params: Fields = {}
    passthrough: Fields = {}
    api_base_url: str = ""
    api_key_envar: str = ""
    input_cost: NonNegative = 0
    output_cost: NonNegative = 0


class ProviderLoader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._loaded: dict[bytes, ProviderSpec] = {}
        # Every distinct provider, with the first place that names it.
        self.places: list[tuple[ProviderSpec, Location]] = []
        # The judge that was chosen for checks which name none.
        self.unpinned_judge: str | None = None

    def columns(self, raw: Any, where: Location) -> list[ProviderSpec]:
        specs = []
        for item, place in listed(raw, where):
            with self._reader.at(place):
                specs.append(self.one(item, place))
        if not raw:
            self._reader.problem(where, "the suite has no providers. Add `providers: [echo]` to try it with no model.")
        return specs

    def one(self, raw: Any, where: Location) -> ProviderSpec:
        key = msgspec.json.encode(raw)
        if key not in self._loaded:
            self._loaded[key] = self._read(raw, where)
            self.places.append((self._loaded[key], where))
        return self._loaded[key]

    def judge(self, raw: Any, where: Location) -> ProviderSpec:
        if raw is None:
            raw = self.unpinned_judge = default_judge(self._reader.env)
        if raw is None:
            raise PassbarError(
                "this check needs a judge. Name one in defaultTest.options.provider, "
                f"or set PASSBAR_JUDGE or one of {', '.join(DEFAULT_JUDGES)}."
            )
        return self.one(raw, where)

    def _read(self, raw: Any, where: Location) -> ProviderSpec:
        if isinstance(raw, str):
            return ProviderSpec(raw)
        if isinstance(raw, dict) and len(raw) == 1 and isinstance(inner := next(iter(raw.values())), dict):
            # The form `- openai:chat:model: {config: ...}`.
            raw = {"label": inner.get("id"), **inner, "id": next(iter(raw))}
        entry = self._reader.entry(raw, ProviderEntry, where, "a provider")
        if not entry.id:
            raise PassbarError("a provider needs an `id`, such as openai:chat:MODEL.")
        config = {name: value for name, value in entry.config.items() if value is not None or name == "temperature"}
        try:
            msgspec.convert(config, _SharedSettings)
        except msgspec.ValidationError as error:
            raise PassbarError(f"in this provider's config: {error}") from None
        transform = None
        if entry.transform:
            with self._reader.at(location(raw, "transform", where)):
                transform = load_script(entry.transform, self._reader.folder, TRANSFORM)
        env = {name: show(value) for name, value in entry.env.items()}
        return ProviderSpec(entry.id, entry.label, config, transform, entry.delay, env)
