"""Baseline files: how each case did and nothing else, one case a line, in a fixed order, to be kept in git.

They hold no outputs, ids or times, so two runs with equal results write equal bytes.
"""

from typing import BinaryIO, Literal

import msgspec
from msgspec import Struct

from passbar.comparison.side import Column, Entry, Facts, Result, Side, load_side
from passbar.core.errors import PassbarError
from passbar.core.results import Run
from passbar.store.database import Store

# The first key of every baseline file.
MARKER = "passbarBaseline"
_Word = Literal["pass", "fail", "error", "unchecked"]
_encode = msgspec.json.Encoder().encode


class _Line(Struct, omit_defaults=True, kw_only=True):
    case: str
    # For each column: an outcome, or how often each one came up in repeats.
    results: list[_Word | dict[_Word, int] | None]
    mandatory: bool = False
    key: str
    digests: Facts


class _File(Struct, kw_only=True):
    version: Literal[1] = msgspec.field(name=MARKER)
    filtered: bool
    columns: list[Column]
    cases: list[_Line]


def _written(result: Result | None) -> _Word | dict[_Word, int] | None:
    if result is None:
        return None
    words: tuple[_Word, ...] = ("pass", "fail", "error", "unchecked")
    counts = result.passed, result.failed, result.errors, result.unchecked
    seen = {word: count for word, count in zip(words, counts, strict=True) if count}
    return next(iter(seen)) if result.total == 1 else seen


def _read(row: int, written: _Word | dict[_Word, int] | None) -> Result | None:
    if not written:
        return None
    counts = {written: 1} if isinstance(written, str) else written
    return Result(row, counts.get("pass", 0), counts.get("fail", 0), counts.get("error", 0), counts.get("unchecked", 0))


def require_finished(run: Run) -> None:
    if not run.complete:
        raise PassbarError(f"Run {run.id} did not finish, so it cannot be a baseline. `{run.resume_command}` ends it.")


def write_baseline(store: Store, run: Run, file: BinaryIO) -> None:
    require_finished(run)
    side = load_side(store, run)
    side.load_facts([entry.hash for entry in side.entries])
    head = _File(version=1, filtered=side.partial, columns=side.columns, cases=[])
    before, _, after = msgspec.json.format(_encode(head)).rpartition(b"[]")
    file.write(before + b"[")
    for index, entry in enumerate(sorted(side.entries, key=lambda entry: (side.titles[entry.hash], entry.key))):
        line = _Line(
            case=side.titles[entry.hash],
            results=[_written(result) for result in entry.results],
            mandatory=entry.mandatory,
            key=entry.key,
            digests=side.facts[entry.hash],
        )
        file.write((b",\n    " if index else b"\n    ") + _encode(line))
    file.write(b"\n  ]" + after + b"\n")


def read_baseline(content: bytes, name: str) -> Side:
    advice = f"Write it again with `passbar export RUN -o {name}`."
    try:
        found = msgspec.json.decode(content, type=_File)
    except (ValueError, RecursionError) as error:
        cause = "it holds an unresolved merge conflict" if b"\n<<<<<<<" in content else error
        raise PassbarError(f"Cannot read the baseline {name}: {cause}. {advice}") from None
    side = Side(name, found.columns, [], found.filtered)
    for row, line in enumerate(found.cases):
        # Never equal to the hash of another side's case, so the digests decide whether a case was edited.
        stand_in = f"{id(side)} {line.key}"
        if len(line.results) != len(found.columns) or stand_in in side.facts:
            trouble = "is listed twice" if stand_in in side.facts else "does not have one result for each column"
            raise PassbarError(f'Cannot read the baseline {name}: "{line.case}" {trouble}. {advice}')
        side.entries.append(Entry(line.key, stand_in, line.mandatory, [_read(row, one) for one in line.results]))
        side.titles[stand_in], side.facts[stand_in] = line.case, line.digests
    return side
