"""A suite's `prompts`."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from passbar.core import limits
from passbar.core.errors import InputError, Location, PassbarError, Problem
from passbar.core.files import (
    DOCUMENT_SUFFIXES,
    FILE_PREFIX,
    display_path,
    is_file_reference,
    read_text,
    require_file,
    split_reference,
)
from passbar.core.plan import Prompt, Script
from passbar.core.text import json_text
from passbar.core.yamlfile import location
from passbar.scripting.commands import split_command
from passbar.scripting.errors import TemplateError
from passbar.scripting.host import is_script_file, load_script
from passbar.scripting.prompts import PROMPT, is_set
from passbar.scripting.templates import json_document, variables_of_prompt
from passbar.suite.config_files import relative_to
from passbar.suite.format import PromptEntry
from passbar.suite.includes import with_includes
from passbar.suite.reader import Reader, expand_glob, listed, parse_document

_BARE_PATH = re.compile(r"[^\s{}]+\.(txt|md|j2|njk|jsonl?|ya?ml|csv|tsv|xlsx|py|[cm]?[jt]s)(:[\w$.]+)?", re.IGNORECASE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_PROGRAM_SUFFIXES = (".sh", ".bash", ".rb", ".exe", ".bat", ".ps1")
_ENTRY_KEYS = {"id", "raw", "label", "config"}
_TEXT_KEYS = ("content", "template", "text", "prompt", "messages", "file", "path")


class _Found(NamedTuple):
    template: str
    where: Location
    # The file that it came from, and the label that the file gave it.
    file: str = ""
    label: str = ""
    script: Script | None = None


def load_prompts(raw: Any, where: Location, reader: Reader) -> list[Prompt]:
    prompts: list[Prompt] = []
    for entry, place in _entries("{{prompt}}" if raw is None else raw, where, reader):
        with reader.at(place):
            groups = list(_sources(entry.id if entry.raw is None else entry.raw, place, reader))
            for group in groups:
                for number, written in enumerate(group, 1):
                    found = _whole(written, reader)
                    name = entry.label or found.file or f"prompt {len(prompts) + 1}"
                    name += f": {found.file}" * bool(entry.label and len(groups) > 1)
                    name = found.label or name + f" #{number}" * (len(group) > 1)
                    prompts.append(
                        Prompt(found.template, name, entry.config, found.where, found.script, entry.id or "")
                    )
                    _compile(found, reader)
    if raw in ([], {}):
        reader.problem(where, "the list of prompts is empty.")
    return prompts


def _whole(found: _Found, reader: Reader) -> _Found:
    if not is_set(reader.env, "PROMPTFOO_DISABLE_TEMPLATING"):
        with reader.at(found.where):
            return found._replace(template=with_includes(found.template, reader))
        return found._replace(template="")
    return found


def _entries(raw: Any, where: Location, reader: Reader) -> Iterator[tuple[PromptEntry, Location]]:
    if isinstance(raw, dict) and not raw.keys() & _ENTRY_KEYS:
        for source, label in raw.items():
            yield PromptEntry(raw=source, label=str(label or "")), location(raw, source, where)
        return
    for item, place in listed(raw, where):
        if isinstance(item, dict) and "role" in item:
            reader.problem(place, "this is one message, not a prompt. Put the messages in a list of their own.")
        elif isinstance(item, dict) and (key := _misplaced_text(item, reader)):
            reader.problem(place, f'a prompt has no key "{key}", so its id would be sent instead. Rename it to "raw".')
        else:
            is_entry = isinstance(item, dict)
            yield reader.entry(item, PromptEntry, place, "a prompt") if is_entry else PromptEntry(raw=item), place


def _misplaced_text(entry: dict[str, Any], reader: Reader) -> str | None:
    """The key that holds a prompt's text, if `raw` does not and `id` is only a name."""
    name = entry.get("id")
    if "raw" in entry or not (isinstance(name, str) and re.fullmatch(r"[\w.-]+", name)) or _names_files(name, reader):
        return None
    return next((key for key in _TEXT_KEYS if entry.get(key)), None)


def _command(line: str, name: str, where: Location, reader: Reader) -> list[_Found]:
    split_command(line, reader.folder, reader.env)
    return [_Found("", where, name, script=Script("command", line))]


def _sources(source: Any, where: Location, reader: Reader) -> Iterator[list[_Found]]:
    """The prompts of each file that the source names, or the source itself."""
    if isinstance(source, list):
        yield [_Found(json_text(_with_files(source, reader)), where)]
    elif not isinstance(source, str):
        raise PassbarError("a prompt must be text, a file:// reference, or a mapping with `raw` or `id`.")
    elif source.startswith("exec:"):
        yield _command(source.removeprefix("exec:").strip(), source, where, reader)
    elif _names_files(source, reader):
        pattern, function = split_reference(source)
        for name in _matching_files(pattern, reader.folder):
            yield _in_file(name, function, where, reader)
    elif FILE_PREFIX in source and (document := json_document(source)) is not None:
        yield [_Found(json_text(_with_files(document, reader)), where)]
    else:
        yield [_Found(source, where)]


def _names_files(source: str, reader: Reader) -> bool:
    """Without file://, only one word with a known ending is a path, or a line that names a file which is there."""
    if is_file_reference(source) or (_BARE_PATH.fullmatch(source) and "://" not in source):
        return True
    if re.fullmatch(r"[\w./-]+/[\w.*-]*\*[\w./*-]*", source):
        return True
    return bool(re.fullmatch(r"[^\n\0{}]{1,200}\.\w{1,8}", source)) and reader.path(source).is_file()


def _matching_files(pattern: str, folder: Path) -> list[str]:
    if (folder / pattern).is_file():
        return [pattern]
    return [relative_to(path, folder) for path in expand_glob(folder / pattern)]


def _in_file(name: str, function: str | None, where: Location, reader: Reader) -> list[_Found]:
    path, reference = reader.path(name), FILE_PREFIX + name + (f":{function}" if function else "")
    if is_script_file(reference):
        script = load_script(reference, reader.folder, PROMPT, env=reader.env)
        return [_Found("", where, reference.removeprefix(FILE_PREFIX), script=script)]
    if path.suffix.lower() in _PROGRAM_SUFFIXES:
        require_file(path)
        return _command(shlex.quote(name if "/" in name else f"./{name}"), name, where, reader)
    if path.suffix.lower() in _TABLE_SUFFIXES:
        found = _in_table(path, name, reader.env)
    else:
        parts = templates_in_file(path, reader.env.get("PROMPTFOO_PROMPT_SEPARATOR") or "---")
        found = [_Found(template, Location(display_path(path), line), name) for template, line in parts]
    if not found:
        raise PassbarError(f"the prompt file {display_path(path)} holds no prompt.")
    return [
        one._replace(template=json_text(_with_files(document, reader)))
        if FILE_PREFIX in one.template and (document := json_document(one.template)) is not None
        else one
        for one in found
    ]


def _in_table(path: Path, name: str, env: Mapping[str, str]) -> list[_Found]:
    from passbar.core.tables import read_table

    if path.suffix.lower() == ".csv":
        lines = [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
        # With no header, each line is a prompt. A header holds no tags.
        if lines and "{{" in lines[0][1]:
            return [_Found(_unquoted(line), Location(display_path(path), number), name) for number, line in lines]
    table = read_table(path, ("prompt", "label"), separator=env.get("PROMPTFOO_CSV_DELIMITER"))
    if "prompt" not in table.columns:
        raise PassbarError(f'{table.file} has no "prompt" column. Its columns are {", ".join(table.columns)}.')
    return [
        _Found(row.cells["prompt"].strip(), Location(table.file, row.line), name, row.cells.get("label", "").strip())
        for row in table
        if row.cells["prompt"].strip()
    ]


def _unquoted(line: str) -> str:
    line = line.strip()
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', line) else line


def templates_in_file(path: Path, separator: str = "---") -> list[tuple[str, int]]:
    """Each template, with the line that it starts on."""
    text, suffix = read_text(path), path.suffix.lower()
    if not text.strip():
        raise PassbarError(f"the prompt file {display_path(path)} is empty.")
    if suffix in DOCUMENT_SUFFIXES:
        try:
            document = parse_document(text, path)
        except InputError:
            if "{{" not in text and "{%" not in text and re.search(r"\brole\b", text):
                raise
            # Loops and unquoted tags make it a document only once it is rendered.
            document = None
        if suffix == ".json" and not isinstance(document, dict | list):
            _require_json_messages(text, text, path, 1)
        has_loose_tags = re.search(r"(?m)^\s*\{%", text) and not _compiles(json_text(document))
        return [(json_text(document) if isinstance(document, dict | list) and not has_loose_tags else text, 1)]
    if suffix == ".jsonl":
        lines = [(line.strip(), number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        for template, number in lines:
            _require_json_messages(template, text, path, number)
        return lines
    if suffix != ".txt":
        return [(text, 1)]
    found, line = [], 1
    for part in re.split(rf"(?m)^[ \t]*{re.escape(separator)}[ \t]*$", text):
        if part.strip():
            found.append((part.strip(), line + part.count("\n", 0, len(part) - len(part.lstrip()))))
        line += part.count("\n")
    return found


def _require_json_messages(template: str, file_text: str, path: Path, line: int) -> None:
    """Broken messages would be sent as one piece of text. With logic in them, that shows only once they are filled."""
    if '"role"' not in file_text or "{%" in template or "{#" in template:
        return
    try:
        json.loads(re.sub(r"\{\{.*?\}\}", "0", template, flags=re.DOTALL))
    except (ValueError, RecursionError) as error:
        fix = (
            "Write one list of messages a line" if path.suffix.lower() == ".jsonl" else "Keep only the list of messages"
        )
        where = Location(display_path(path), line + getattr(error, "lineno", 1) - 1)
        raise InputError(
            Problem(where, f"this is not JSON. {fix}, with no comment, fence or trailing comma.")
        ) from None


def _with_files(value: Any, reader: Reader, key: str = "", depth: int = 0) -> Any:
    """A prompt's messages, with each file:// string replaced by what the file holds."""
    if isinstance(value, dict):
        return {name: _with_files(item, reader, name, depth) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_files(item, reader, key, depth) for item in value]
    if not is_file_reference(value):
        return value
    if "{{" in value:
        raise PassbarError(f"the path {value} cannot hold a variable. Give the variable a file:// value instead.")
    path = reader.path(value)
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        if depth >= limits.NESTING_DEPTH // 10:
            raise PassbarError(f"{display_path(path)} includes itself.")
        return _with_files(reader.document(path), reader, key, depth + 1)
    import base64
    import mimetypes

    kind = {".webp": "image/webp"}.get(path.suffix.lower()) or mimetypes.guess_type(path.name)[0] or ""
    if not kind.startswith(("image/", "audio/", "application/pdf")):
        return read_text(path)
    encoded = base64.b64encode(require_file(path).read_bytes()).decode()
    # Anthropic and Gemini take bare base64 under `data`, with the media type beside it.
    return encoded if key == "data" else f"data:{kind};base64,{encoded}"


def _compiles(template: str) -> bool:
    try:
        variables_of_prompt(template)
    except TemplateError:
        return False
    return True


def _compile(found: _Found, reader: Reader) -> None:
    if is_set(reader.env, "PROMPTFOO_DISABLE_TEMPLATING"):
        return
    try:
        variables_of_prompt(found.template)
    except TemplateError as error:
        reader.problem(Location(found.where.file, found.where.line + (error.line - 1) * bool(found.file)), str(error))
