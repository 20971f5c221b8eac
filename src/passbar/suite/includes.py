"""`{% include %}` in a prompt. Files are put in as the suite loads, so a plan holds each prompt whole."""

import re
from pathlib import Path

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.core.files import display_path, read_text
from passbar.core.text import json_text
from passbar.scripting.templates import RAW_BLOCK, json_document, map_strings
from passbar.suite.reader import Reader

_INCLUDE = re.compile(
    rf"{RAW_BLOCK}|\{{#.*?#\}}"
    r"""|\{%(?P<before>-?)\s*include\s+(?P<quote>["'])(?P<name>[^"'\n]+)(?P=quote)"""
    r"\s*(?P<optional>ignore\s+missing)?\s*(?P<after>-?)%\}",
    re.DOTALL,
)


def with_includes(template: str, reader: Reader) -> str:
    if "include" not in template:
        return template
    expanded: dict[Path, str] = {}

    def expand(text: str, inside: tuple[Path, ...] = ()) -> str:
        size = 0

        def included(tag: re.Match[str]) -> str:
            nonlocal size
            if not (name := tag["name"]):
                return tag[0]
            is_beside = inside and name.startswith(("./", "../"))
            path = reader.path(str(inside[-1].parent / name) if is_beside else name).resolve()
            if path in inside:
                raise PassbarError(f"{display_path(path)} includes itself.")
            if path not in expanded:
                is_skipped = tag["optional"] and not path.is_file()
                expanded[path] = "" if is_skipped else expand(read_text(path), (*inside, path))
            if (size := size + len(expanded[path])) > limits.VARIABLE_CHARS:
                raise PassbarError(f"the included files pass the limit of {limits.VARIABLE_CHARS // limits.MB} MB.")
            # Empty comments trim the space outside the tag, and leave the file's own.
            return "{#- #}" * bool(tag["before"]) + expanded[path] + "{# -#}" * bool(tag["after"])

        return _INCLUDE.sub(included, text)

    if (document := json_document(template)) is None:
        return expand(template)
    whole = map_strings(document, expand)
    return template if whole == document else json_text(whole)
