"""Settings that are kept in files of their own, such as `tools: file://tools.yaml`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.files import display_path, is_file_reference, read_text, split_reference
from passbar.core.plan import Script
from passbar.core.text import NOT_JSON, parse_json
from passbar.scripting.host import Hook, call_now, is_script_file, load_script

FILE_SETTINGS = frozenset(
    {"tools", "functions", "toolConfig", "response_format", "output_format", "output_config", "format"}
    | {"responseSchema", "generationConfig", "systemInstruction", "instructions", "body", "request"}
)
SETTING = Hook("get_config", (), values=True)
_DOCUMENT_SUFFIXES = (".json", ".yaml", ".yml")
# A prompt's settings are read for each call, and a script's process is too slow to start that often.
_script_results: dict[tuple[Path, Script], Any] = {}


def with_files(config: dict[str, Any], folder: Path, env: Mapping[str, str] = os.environ) -> dict[str, Any]:
    """The settings, with each file's content in place of its reference."""
    files = _Files(folder, env)
    return config | {name: files.inlined(config[name]) for name in FILE_SETTINGS & config.keys()}


def with_data_files(config: dict[str, Any], folder: Path, env: Mapping[str, str]) -> dict[str, Any]:
    """The same for any setting of a Python provider. A reference to another kind of file is left for it to open."""
    files = _Files(folder, env, (*_DOCUMENT_SUFFIXES, ".txt", ".md"))
    return {name: files.inlined(value) for name, value in config.items()}


class _Files:
    def __init__(self, folder: Path, env: Mapping[str, str], only: tuple[str, ...] | None = None) -> None:
        self._folder, self._env, self._only = folder, env, only

    def inlined(self, value: Any, inside: tuple[Path, ...] = ()) -> Any:
        if isinstance(value, dict):
            return {key: self.inlined(item, inside) for key, item in value.items()}
        if isinstance(value, list):
            # A file that holds a list continues the list that names it.
            loaded = [(item, self.inlined(item, inside)) for item in value]
            return [
                one
                for item, got in loaded
                for one in (got if isinstance(item, str) and isinstance(got, list) else [got])
            ]
        # A reference with a tag in it is data that an app is sent, not a file of the suite.
        if not is_file_reference(value) or "{{" in value:
            return value
        path = self._folder / split_reference(value)[0]
        if self._only and path.suffix.lower() not in self._only:
            return value
        if is_script_file(value):
            return self._from_script(value)
        if path in inside:
            raise PassbarError(f"{display_path(path)} includes itself.")
        text = read_text(path)
        if path.suffix.lower() not in _DOCUMENT_SUFFIXES:
            return text
        if (document := parse_json(text)) is NOT_JSON:
            from passbar.core.yamlfile import parse_yaml

            document = msgspec.to_builtins(parse_yaml(text, display_path(path)))
        return self.inlined(document, (*inside, path))

    def _from_script(self, reference: str) -> Any:
        script = load_script(reference, self._folder, SETTING, env=self._env)
        if (key := (self._folder, script)) not in _script_results:
            if (result := call_now(script, SETTING, self._folder, self._env)) is None:
                raise PassbarError(f"{reference} returned nothing. Return the setting's value.")
            _script_results[key] = result
        return _script_results[key]
