"""Settings that are kept in files of their own, such as `tools: file://tools.yaml`."""

from pathlib import Path
from typing import Any

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.files import display_path, is_file_reference, read_text, split_reference
from passbar.core.text import NOT_JSON, parse_json

FILE_SETTINGS = frozenset(
    {"tools", "functions", "toolConfig", "response_format", "output_format", "output_config", "format"}
    | {"responseSchema", "generationConfig", "systemInstruction", "instructions", "body", "request"}
)
_SCRIPT_SUFFIXES = (".py", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts")


def with_files(config: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The settings, with each file's content in place of its reference."""
    return config | {name: _inlined(config[name], folder, name, ()) for name in FILE_SETTINGS & config.keys()}


def _inlined(value: Any, folder: Path, setting: str, inside: tuple[Path, ...]) -> Any:
    if isinstance(value, dict):
        return {key: _inlined(item, folder, setting, inside) for key, item in value.items()}
    if isinstance(value, list):
        # A file that holds a list continues the list that names it.
        loaded = [(item, _inlined(item, folder, setting, inside)) for item in value]
        return [
            one for item, got in loaded for one in (got if isinstance(item, str) and isinstance(got, list) else [got])
        ]
    # A reference with a tag in it is data that an app is sent, not a file of the suite.
    if not is_file_reference(value) or "{{" in value:
        return value
    path = folder / split_reference(value)[0]
    if path.suffix.lower() in _SCRIPT_SUFFIXES:
        raise PassbarError(f"{setting} cannot come from a script. Save what {value} returns as YAML or JSON.")
    if path in inside:
        raise PassbarError(f"{display_path(path)} includes itself.")
    text = read_text(path)
    if path.suffix.lower() not in (".json", ".yaml", ".yml"):
        return text
    if (document := parse_json(text)) is NOT_JSON:
        from passbar.core.yamlfile import parse_yaml

        document = msgspec.to_builtins(parse_yaml(text, display_path(path)))
    return _inlined(document, folder, setting, (*inside, path))
