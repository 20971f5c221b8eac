"""A suite's `prompts`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from passbar.core.errors import InputError, Location, PassbarError
from passbar.core.files import FILE_PREFIX, display_path, is_file_reference, read_text
from passbar.core.plan import Prompt
from passbar.core.text import json_text
from passbar.scripting.errors import TemplateError
from passbar.scripting.templates import variables_of_prompt
from passbar.suite.format import PromptEntry
from passbar.suite.reader import Reader, listed, parse_document

_SEPARATOR = re.compile(r"^[ \t]*---[ \t]*$", re.MULTILINE)
_BARE_PATH = re.compile(r"[^\s{}]+\.(txt|md|j2|json|ya?ml)")


def load_prompts(raw: Any, where: Location, reader: Reader) -> list[Prompt]:
    prompts: list[Prompt] = []
    for item, place in listed("{{prompt}}" if raw is None else raw, where):
        is_entry = isinstance(item, dict)
        entry = reader.entry(item, PromptEntry, place, "a prompt") if is_entry else PromptEntry(raw=item)
        with reader.at(place):
            found = list(_templates(entry.id if entry.raw is None else entry.raw, place, reader))
            for number, (template, file, start) in enumerate(found, 1):
                name = entry.label or file or f"prompt {len(prompts) + 1}"
                prompts.append(Prompt(template, f"{name} #{number}" if len(found) > 1 else name, entry.config, start))
                _compile(prompts[-1], reader, in_file=bool(file))
    if raw == []:
        reader.problem(where, "the list of prompts is empty.")
    return prompts


def _templates(source: Any, where: Location, reader: Reader) -> Iterator[tuple[str, str | None, Location]]:
    """Each template, the file that it came from, and where it starts."""
    if isinstance(source, list):
        yield json_text(source), None, where
    elif not isinstance(source, str):
        raise PassbarError("a prompt must be text, a file:// reference, or a mapping with `raw` or `id`.")
    elif is_file_reference(source) or _BARE_PATH.fullmatch(source):
        path = reader.path(source)
        for template, line in templates_in_file(path):
            yield template, source.removeprefix(FILE_PREFIX), Location(display_path(path), line)
    else:
        yield source, None, where


def templates_in_file(path: Path) -> list[tuple[str, int]]:
    """Each template, with the line that it starts on."""
    text, suffix = read_text(path), path.suffix.lower()
    if not text.strip():
        raise PassbarError(f"the prompt file {display_path(path)} is empty.")
    if suffix in (".json", ".yaml", ".yml"):
        try:
            document = parse_document(text, path)
        except InputError:
            # Loops and unquoted tags make it JSON only once it is rendered.
            return [(text, 1)]
        return [(json_text(document) if isinstance(document, dict | list) and "{%" not in text else text, 1)]
    if suffix != ".txt":
        return [(text, 1)]
    found, line = [], 1
    for part in _SEPARATOR.split(text):
        if part.strip():
            found.append((part.strip(), line + part.count("\n", 0, len(part) - len(part.lstrip()))))
        line += part.count("\n")
    return found


def _compile(prompt: Prompt, reader: Reader, in_file: bool) -> None:
    try:
        variables_of_prompt(prompt.template)
    except TemplateError as error:
        reader.problem(Location(prompt.where.file, prompt.where.line + (error.line - 1) * in_file), str(error))
