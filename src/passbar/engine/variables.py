"""A case's variables as a prompt sees them: files read, scripts called and references filled in."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from passbar.core.errors import PassbarError
from passbar.core.files import FILE_PREFIX, display_path, is_file_reference, read_text, require_file
from passbar.core.plan import Case, Script, Target
from passbar.core.text import json_text, quoted
from passbar.core.yamlfile import parse_yaml
from passbar.providers.runtime import Runtime
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import Hook
from passbar.scripting.templates import resolve_variables

GET_VAR = Hook("get_var", ("name", "prompt", "vars", "provider"))
TRANSFORM_VARS = Hook("get_transform", ("vars", "context"))

_IMAGE_TYPES = {f".{name}": name for name in ("png", "jpeg", "gif", "webp", "bmp", "tiff", "avif", "heic", "heif")}
_IMAGE_TYPES |= {".jpg": "jpeg", ".tif": "tiff", ".svg": "svg+xml", ".ico": "x-icon"}
_SOUND_AND_VIDEO = {".wav", ".mp3", ".ogg", ".aac", ".m4a", ".flac", ".wma", ".aiff", ".opus"}
_SOUND_AND_VIDEO |= {".mp4", ".webm", ".mov", ".avi", ".wmv", ".mkv", ".m4v"}


def read_variable(path: Path) -> str:
    """An image as a data URL, sound and video as base64, YAML as compact JSON, and anything else as its text."""
    suffix = path.suffix.lower()
    if suffix in _IMAGE_TYPES or suffix in _SOUND_AND_VIDEO:
        encoded = base64.b64encode(require_file(path).read_bytes()).decode()
        return f"data:image/{_IMAGE_TYPES[suffix]};base64,{encoded}" if suffix in _IMAGE_TYPES else encoded
    if suffix in (".yaml", ".yml"):
        return json_text(parse_yaml(read_text(path), display_path(path)))
    return _pdf_text(require_file(path)) if suffix == ".pdf" else read_text(path).strip()


def _pdf_text(path: Path) -> str:
    import pypdf

    try:
        text = "\n\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages).strip()
    except pypdf.errors.PyPdfError as error:
        raise PassbarError(f"{display_path(path)} cannot be read as a PDF: {error}.") from None
    if not text:
        raise PassbarError(f"{display_path(path)} holds no text. If it is a scan, give its pages as images.")
    return text


async def variables_for(case: Case, target: Target, runtime: Runtime, remembered: Mapping[str, Any]) -> dict[str, Any]:
    """`remembered` holds earlier outputs. Like verbatim variables, they are never searched for references."""
    setup, written = case.setup, dict(case.vars)
    provider = setup.provider or target.provider
    named = {"id": provider.id, "label": provider.label}
    for name, script in setup.var_scripts.items():
        arguments = (name, target.prompt.template, written | dict(remembered), named)
        result = await _call(script, GET_VAR, arguments, runtime, f'the variable "{name}"')
        if result.get("output") is None:
            raise ScriptError(f'{script} gave no value for "{name}": {result.get("error") or "return {output: ...}"}')
        written[name] = result["output"]
    verbatim = {name: written[name] for name in setup.verbatim if name in written} | dict(remembered)
    if setup.transform_vars:
        from uuid import uuid4

        before = written | verbatim
        context = {"uuid": str(uuid4()), "prompt": {"raw": target.prompt.template, "label": target.prompt.name}}
        after = await _call(setup.transform_vars, TRANSFORM_VARS, (before, context), runtime, "transformVars")
        changed = {name: value for name, value in after.items() if name not in before or value != before[name]}
        if verbatim:
            # What the script made may be a copy of text that is not the suite's own.
            verbatim |= changed
        else:
            written |= {name: _file_or_value(value, runtime) for name, value in changed.items()}
    return resolve_variables(written, verbatim)


def _file_or_value(value: Any, runtime: Runtime) -> Any:
    return read_variable(runtime.folder / value.removeprefix(FILE_PREFIX)) if is_file_reference(value) else value


async def _call(script: Script, hook: Hook, arguments: tuple[Any, ...], runtime: Runtime, what: str) -> dict[str, Any]:
    try:
        result = await runtime.scripts.call(script, hook, *arguments)
    except ScriptError as error:
        raise ScriptError(f"the script for {what} failed: {error}") from None
    if not isinstance(result, dict):
        raise ScriptError(f"the script for {what} must return a mapping, not {quoted(result)}")
    return result
