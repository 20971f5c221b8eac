"""Applying mechanical fixes to YAML files. Only the scalar that changes is rewritten, so comments stay."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from passbar.core.errors import InputError
from passbar.core.files import draft_of
from passbar.core.findings import Finding
from passbar.core.text import as_text, json_text
from passbar.core.yamlfile import parse_yaml


class Patch(NamedTuple):
    file: str
    before: str
    after: str
    fixed: list[Finding]

    def diff(self) -> list[str]:
        return list(
            difflib.unified_diff(
                self.before.splitlines(), self.after.splitlines(), self.file, self.file, n=2, lineterm=""
            )
        )

    def apply(self) -> None:
        path = Path(self.file).resolve()
        with draft_of(path) as draft:
            draft.write_bytes(self.after.encode())
            draft.chmod(path.stat().st_mode)


class _Span(NamedTuple):
    start: int
    end: int
    style: str | None


def _assertions(text: str) -> Iterator[tuple[int, str, dict[str, _Span]]]:
    """Each mapping with a `type`: its line, that type, and where each of its values is written."""
    # Each open collection: its first event, and the events that began and ended each of its children.
    opened: list[tuple[Any, list[tuple[Any, Any]]]] = [(None, [])]
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event, []))
        elif isinstance(event, yaml.NodeEvent):
            opened[-1][1].append((event, event))
        elif isinstance(event, yaml.CollectionEndEvent):
            first, children = opened.pop()
            line = first.start_mark.line
            # A block collection's end is marked at whatever comes next, past any comment.
            opened[-1][1].append((first, event if first.flow_style or not children else children[-1][1]))
            values = {
                getattr(key, "value", ""): value for (key, _), value in zip(children[::2], children[1::2], strict=False)
            }
            if isinstance(first, yaml.MappingStartEvent) and "type" in values:
                spans = {
                    key: _Span(start.start_mark.index, end.end_mark.index, getattr(start, "style", None))
                    for key, (start, end) in values.items()
                    # An anchored value is shared with other places, and a file:// one is not written here.
                    if not start.anchor and not getattr(start, "value", "").startswith("file://")
                }
                yield line + 1, getattr(values["type"][0], "value", ""), spans


def _spelt(value: Any, written: str, style: str | None) -> str:
    """The value as YAML, in the old one's quotes where they can hold it."""
    if isinstance(value, str) and style in ("|", ">"):
        header, _, body = written.partition("\n")
        indent = re.findall(r" *", body.lstrip("\r\n"))[0]
        newline = "\r\n" if header.endswith("\r") else "\n"
        return (
            f"{header}\n"
            + newline.join(indent + line for line in value.rstrip().split("\n"))
            + written[len(written.rstrip()) :]
        )
    if not isinstance(value, str) or not value.isprintable() or (style == '"' and "\\" not in value):
        return json_text(value)
    if not style and re.fullmatch(r"[\w$][\w $.()/<>=-]*[\w)]", value) and parse_yaml(value, "") == value:
        return value
    return json_text(value) if style == '"' and "\\\\" in written else "'" + value.replace("'", "''") + "'"


def _patch(file: str, findings: list[Finding]) -> Patch | None:
    saved = Path(file).read_bytes().decode()
    # The parser's positions do not count a byte-order mark.
    before = saved.removeprefix("\ufeff")
    on_line: dict[int, list[tuple[str, dict[str, _Span]]]] = defaultdict(list)
    for line, kind, spans in _assertions(before):
        on_line[line].append((kind, spans))
    changes: dict[_Span, str] = {}
    fixed = []
    for finding in findings:
        matching = [spans for kind, spans in on_line[finding.line] if kind == finding.check.partition(": ")[0]]
        if len(matching) == 1 and all(key in matching[0] and matching[0][key] not in changes for key in finding.edit):
            spans = matching[0]
            written = {key: before[spans[key].start : spans[key].end] for key in finding.edit}
            # What was filled in from the environment must not be written into the file.
            if not any("env." in text and "env." not in as_text(finding.edit[key]) for key, text in written.items()):
                changes |= {
                    spans[key]: _spelt(value, written[key], spans[key].style) for key, value in finding.edit.items()
                }
                fixed.append(finding)
    after = before
    for span, text in sorted(changes.items(), reverse=True):
        after = after[: span.start] + text + after[span.end :]
    try:
        parse_yaml(after, file)
    except InputError:
        return None
    return Patch(file, saved, saved.removesuffix(before) + after, fixed) if after != before else None


def patches_for(findings: list[Finding]) -> list[Patch]:
    by_file: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.severity == "error" and finding.edit and finding.file.endswith((".yaml", ".yml")):
            by_file[finding.file].append(finding)
    return [patch for file, found in by_file.items() if (patch := _patch(file, found))]
