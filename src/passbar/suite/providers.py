"""A suite's `providers`, and the judges that its checks name."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from passbar.core.errors import Location, PassbarError
from passbar.core.files import DOCUMENT_SUFFIXES, display_path, is_file_reference, read_text, split_reference
from passbar.core.plan import ProviderSpec
from passbar.core.text import quoted
from passbar.core.yamlfile import location
from passbar.providers.config_files import with_data_files, with_files
from passbar.providers.defaults import (
    DEFAULT_EMBEDDERS,
    DEFAULT_JUDGES,
    LOCAL_EMBEDDER,
    default_embedder,
    default_judge,
)
from passbar.scripting.host import TRANSFORM, load_script
from passbar.scripting.templates import show
from passbar.suite.format import Fields, NonNegative, ProviderEntry
from passbar.suite.reader import Reader, listed

UNPINNED = ProviderSpec("unpinned")
_ROLES = {"text", "embedding", "classification", "moderation"}
_EMBEDDING_ID = re.compile(r":(embeddings?|feature-extraction|sentence-similarity):|[:/]text-embedding-")
_NUMBER_SETTINGS = {"temperature", "top_p", "top_k", "seed", "frequency_penalty", "presence_penalty", "num_predict"}
_NUMBER_SETTINGS |= {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxTokens", "maxOutputTokens"}
_EMBEDDING_FUNCTION = re.compile("call_embedding_api|callEmbeddingApi")
_NO_JUDGE = (
    "this check needs a judge. Name one in defaultTest.options.provider, "
    f"or set PASSBAR_JUDGE or one of {', '.join(DEFAULT_JUDGES)}."
)
_NO_EMBEDDER = (
    "this check needs an embedding model. Name one in defaultTest.options.provider.embedding, or set "
    f"PASSBAR_EMBEDDER or one of {', '.join(DEFAULT_EMBEDDERS)}. {LOCAL_EMBEDDER} needs no key."
)


class _SharedSettings(msgspec.Struct, rename="camel"):
    """Settings that mean the same on every provider, so their types can be checked here."""

    max_retries: int = 0
    timeout_ms: NonNegative = 0
    cache: bool = False
    headers: Fields = {}
    query_params: Fields = {}
    passthrough: Fields = {}
    api_base_url: str = ""
    api_host: str = ""
    api_key_envar: str = ""
    input_cost: NonNegative = 0
    output_cost: NonNegative = 0


class ProviderLoader:
    def __init__(self, reader: Reader, need_judge: bool = True) -> None:
        """Without `need_judge`, a check that names no judge and has no default one gets UNPINNED."""
        self._reader = reader
        self._need_judge = need_judge
        self._loaded: dict[bytes, ProviderSpec] = {}
        self._prompt_filters: dict[int, list[str]] = {}
        self._files: dict[Path, Any] = {}
        # Every distinct provider, with the first place that names it.
        self.places: list[tuple[ProviderSpec, Location]] = []
        # The judge that was chosen for checks which name none.
        self.unpinned_judge: str | None = None

    def columns(self, raw: Any, where: Location) -> list[ProviderSpec]:
        specs = []
        for written, line in listed(raw, where):
            with self._reader.at(line):
                for item, place in self._entries(written, line):
                    with self._reader.at(place):
                        specs.append(self.one(item, place))
        if not raw:
            self._reader.problem(where, "the suite has no providers. Add `providers: [echo]` to try it with no model.")
        return specs

    def prompt_filter(self, spec: ProviderSpec) -> list[str] | None:
        """The provider's `prompts:` list, or None if it takes every prompt."""
        return self._prompt_filters.get(id(spec))

    def one(self, raw: Any, where: Location) -> ProviderSpec:
        raw, where = self._only_entry(raw, where)
        key = msgspec.json.encode(raw)
        if key not in self._loaded:
            self._loaded[key] = self._read(raw, where)
            self.places.append((self._loaded[key], where))
        return self._loaded[key]

    def judge(self, raw: Any, where: Location) -> ProviderSpec:
        """The model that reads text for a check. A grader that only embeds leaves this to the default."""
        if named := self._named("text", lambda provider_id: not _EMBEDDING_ID.search(provider_id), raw, where):
            return named
        chosen = default_judge(self._reader.env)
        self.unpinned_judge = chosen or UNPINNED.id
        return self._default(chosen, where, _NO_JUDGE)

    def embedder(self, raw: Any, where: Location) -> ProviderSpec:
        """The model that embeds text for a check. A grader that cannot embed leaves this to the default."""
        named = self._named("embedding", self._embeds, raw, where)
        return named or self._default(default_embedder(self._reader.env), where, _NO_EMBEDDER)

    def _named(self, role: str, can_fill: Callable[[str], bool], raw: Any, where: Location) -> ProviderSpec | None:
        """The provider that a grader names for this role, if it names one."""
        raw, where = self._only_entry(raw, where)
        named = raw.get(role) if _is_split(raw) else raw if can_fill(_id_of(raw)) else None
        return None if named is None else self.one(named, where)

    def _default(self, provider_id: str | None, where: Location, if_missing: str) -> ProviderSpec:
        if provider_id is None and self._need_judge:
            raise PassbarError(if_missing)
        return UNPINNED if provider_id is None else self.one(provider_id, where)

    def _embeds(self, provider_id: str) -> bool:
        if provider_id.startswith(("file://", "python:")):
            path = self._reader.path(split_reference(provider_id.removeprefix("python:"))[0])
            return bool(_EMBEDDING_FUNCTION.search(read_text(path)))
        return bool(_EMBEDDING_ID.search(provider_id))

    def _entries(self, raw: Any, where: Location, inside: tuple[Path, ...] = ()) -> Iterator[tuple[Any, Location]]:
        """The entry itself, or those in the YAML or JSON file that it names."""
        if not (is_file_reference(raw) and raw.strip().lower().endswith(DOCUMENT_SUFFIXES)):
            yield raw, where
            return
        path = self._reader.path(raw)
        if path in inside:
            raise PassbarError(f"{display_path(path)} includes itself.")
        if path not in self._files:
            self._files[path] = self._reader.document(path)
        document = self._files[path]
        if isinstance(document, dict) and "id" not in document:
            document = document.get("providers", document)
        if not document:
            raise PassbarError(f"{display_path(path)} lists no providers.")
        for item, place in listed(document, Location(display_path(path), 1)):
            yield from self._entries(item, place, (*inside, path))

    def _only_entry(self, raw: Any, where: Location) -> tuple[Any, Location]:
        first, *others = self._entries(raw, where)
        if others:
            raise PassbarError(f"{raw} lists {len(others) + 1} providers, but only one can be used here.")
        return first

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
        is_app = entry.id.startswith(("http", "file://", "python:", "exec:"))
        if not is_app:
            config |= self._numbers(config, location(raw, "config", where), raw.get("config"))
        transform = None
        if entry.transform:
            with self._reader.at(location(raw, "transform", where)):
                transform = load_script(entry.transform, self._reader.folder, TRANSFORM)
        env = {name: show(value) for name, value in entry.env.items()}
        # Read now, so that editing such a file changes the provider's identity.
        is_python = entry.id.startswith("python:") or (is_app and split_reference(entry.id)[0].endswith(".py"))
        whole = (with_data_files if is_python else with_files)(config, self._reader.folder, self._reader.env)
        read = {name: value for name, value in whole.items() if value != config[name]}
        config |= self._reader.fill_env(read, where, ("config",))
        spec = ProviderSpec(entry.id, entry.label, config, transform, entry.delay, env)
        if entry.prompts is not None:
            self._prompt_filters[id(spec)] = [show(name) for name, _ in listed(entry.prompts, where)]
        return spec

    def _numbers(self, config: Fields, where: Location, written: Any) -> Fields:
        """A model's settings that must be numbers. One that is quoted, or comes from `env`, is text until now."""
        numbers = {}
        for name in _NUMBER_SETTINGS & config.keys():
            value = config[name]
            if value is None or (isinstance(value, str) and "{{" in value):
                continue
            try:
                numbers[name] = msgspec.convert(value, int | float, strict=False)
            except msgspec.ValidationError:
                self._reader.problem(
                    location(written, name, where), f'"{name}": expected a number, got {quoted(value)}.'
                )
                numbers[name] = 0
        return numbers


def _is_split(raw: Any) -> bool:
    """The form `{text: ..., embedding: ...}`."""
    return isinstance(raw, dict) and bool(raw) and raw.keys() <= _ROLES


def _id_of(raw: Any) -> str:
    if isinstance(raw, dict):
        return show(next(iter(raw)) if len(raw) == 1 and "id" not in raw else raw.get("id"))
    return show(raw)
