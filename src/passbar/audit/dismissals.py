"""Findings that the suite's author has looked at and set aside."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from passbar.core.errors import PassbarError
from passbar.core.files import read_text
from passbar.core.findings import Finding
from passbar.core.plan import Case

METADATA_KEY = "auditIgnore"
_COMMENT = re.compile(r"#\s*audit:\s*ignore\b\s*(?:\[([^\]]*)\])?")


def _names(kinds: object, finding: Finding) -> bool:
    return kinds in (True, "true") or finding.kind in re.findall(r"[\w-]+", str(kinds))


def _commented(lines: Sequence[str], finding: Finding) -> bool:
    """A comment on the finding's line, or alone on the line above. For an assertion, on any of its lines."""
    if not 0 < finding.line <= len(lines):
        return False
    first = lines[finding.line - 1]
    near = [
        first,
        *(line for line in lines[max(finding.line - 2, 0) : finding.line - 1] if line.lstrip().startswith("#")),
    ]
    depth = len(first) - len(first.lstrip())
    for line in lines[finding.line :] if finding.assertion is not None else ():
        if len(line) - len(line.lstrip()) <= depth:
            break
        near.append(line)
    return any(_names(match[1] or True, finding) for line in near if (match := _COMMENT.search(line)))


def without_dismissed(findings: list[Finding], cases: Sequence[Case]) -> tuple[list[Finding], int]:
    """The findings that stand, and how many were dismissed."""
    marks = {case.key: case.metadata.get(METADATA_KEY) for case in cases}

    @lru_cache
    def lines_of(file: str) -> list[str]:
        try:
            return read_text(Path(file)).split("\n") if file.endswith((".yaml", ".yml")) else []
        except PassbarError:
            return []

    def is_dismissed(finding: Finding) -> bool:
        marked = all(_names(marks.get(key), finding) for key in finding.case_keys or marks)
        return marked or _commented(lines_of(finding.file), finding)

    standing = [finding for finding in findings if not is_dismissed(finding)]
    return standing, len(findings) - len(standing)
