"""Finding JSON inside prose."""

import json
import re
from collections.abc import Iterator
from typing import Any

from passbar.checks.base import CheckError

MOST_FALSE_STARTS = 5000
_START = re.compile(r'\{\s*+["}]|(?<![\w\]])\[\s*+[-\d"{\[\]tfn]')
_STRING_OR_BRACE = re.compile(r'"(?:\\.|[^"\\\n])*+"|[{}]')
# A footnote and an empty tick box are JSON only by accident.
_PROSE = re.compile(r"\[(?:\d+| )\]")


def _refuse(constant: str) -> None:
    raise ValueError(constant)


_decoder = json.JSONDecoder(parse_constant=_refuse)


def _closing_brace(text: str, start: int) -> int | None:
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    return None


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not text[max(start - 1, 0) : start].strip("\n`") and not text[end : end + 1].strip("\n`")


def json_in(text: str) -> Iterator[Any]:
    """Each outermost object or list. What lies inside a broken or cut-off object does not count."""
    position, false_starts, braces_balance = 0, 0, True
    while match := _START.search(text, position):
        start = match.start()
        try:
            value, position = _decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            if (false_starts := false_starts + 1) > MOST_FALSE_STARTS:
                raise CheckError(
                    f"the output has more than the limit of {MOST_FALSE_STARTS:,} broken pieces of JSON"
                ) from None
            position = start + 1
            if text[start] == "{":
                end = _closing_brace(text, start) if braces_balance else None
                braces_balance = end is not None
                position = end or max(getattr(error, "pos", 0), position)
            continue
        if not _PROSE.fullmatch(text, start, position) or _stands_alone(text, start, position):
            yield value
