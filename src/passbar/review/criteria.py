"""The questions that people answer about an output, and which answers fit."""

import math
import re
from typing import Any, Literal
from unicodedata import normalize

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.results import Outcome
from passbar.core.tables import header_key
from passbar.core.text import number_text, quoted
from passbar.core.typed_numbers import read_number
from passbar.store.database import Store, pack
from passbar.store.labels import criterion_bodies, insert_criterion

Kind = Literal["pass-fail", "category", "number", "note"]
# It must fit in a spreadsheet's cell.
LONGEST_NOTE = 30_000
# The other columns of a sheet of labels.
RESERVED_NAMES = ("id", "person", "source", "input", "output")
_NAME = re.compile(r"\w[\w.-]{0,59}")
_PASSES = "pass passed p yes y true t ok good correct accept accepted acceptable ✓ ✔ ✅ 👍"
_FAILS = "fail failed f no n false bad incorrect wrong reject rejected unacceptable ✗ ✘ ❌ 👎"
_VERDICTS = dict.fromkeys(_PASSES.split(), Outcome.PASS) | dict.fromkeys(_FAILS.split(), Outcome.FAIL)
_NUMBERED_VERDICTS: dict[float | None, Outcome] = {1: Outcome.PASS, 0: Outcome.FAIL}


class Criterion(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind = "pass-fail"
    # For a failure mode, what goes wrong. Pass means that it did not.
    description: str = ""
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    # The assertion that tests the same thing, as a suite writes it. Without one, a judge is drafted when needed.
    check: dict[str, Any] | None = None
    is_failure_mode: bool = False
    version: int = 1

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def scale(self) -> str:
        if self.kind == "number":
            bounds = (("from", self.low), ("up to", self.high))
            return " ".join(["a number", *(f"{word} {number_text(n)}" for word, n in bounds if n is not None)])
        return {"pass-fail": "pass or fail", "category": "one of " + ", ".join(self.choices), "note": "text"}[self.kind]

    def read(self, typed: str) -> str:
        """The answer in its stored spelling. One that does not fit is refused."""
        answer: str | None
        if self.kind == "note":
            if len(typed) > LONGEST_NOTE:
                raise PassbarError(f"a note has at most {LONGEST_NOTE:,} characters.")
            answer = typed if typed.strip() else None
        elif self.kind == "pass-fail":
            verdict = read_verdict(typed)
            answer = verdict.value if verdict else None
        elif self.kind == "category":
            answer = next((choice for choice in self.choices if choice.casefold() == typed.strip().casefold()), None)
        else:
            answer = self._number(typed)
        if answer is None:
            raise PassbarError(f'{quoted(typed)} does not fit "{self.name}", which takes {self.scale}.')
        return answer

    def _number(self, typed: str) -> str | None:
        if (number := read_number(typed)) is None:
            return None
        below, above = self.low is not None and number < self.low, self.high is not None and number > self.high
        return None if below or above else number_text(number)


OVERALL = Criterion("overall", description="Is this output good enough to ship?")
NOTE = Criterion("note", "note", "What you noticed, in your own words.")


def bare_word(typed: str) -> str:
    """Without letter case, or the quotes, stars and stops that people and models put around a word."""
    return normalize("NFKC", typed).casefold().strip().strip("\"'*.! \ufe0f")


def read_verdict(typed: str) -> Outcome | None:
    """Pass or fail as people type them: Pass, FAIL, yes, 0, TRUE."""
    return _VERDICTS.get(bare_word(typed)) or _NUMBERED_VERDICTS.get(read_number(typed))


class Schema:
    """Every version of every criterion, as the store held them when this was made."""

    def __init__(self, store: Store) -> None:
        stored = (msgspec.json.decode(body, type=Criterion) for body in criterion_bodies(store))
        self.versions = {(criterion.name, criterion.version): criterion for criterion in (OVERALL, NOTE, *stored)}
        self.current = {criterion.name: criterion for criterion in self.versions.values()}

    def get(self, name: str, version: int | None = None) -> Criterion:
        if name not in self.current:
            hint = did_you_mean(name, self.current) or " `passbar labels define` makes one."
            raise PassbarError(f'there is no criterion "{name}".{hint}')
        if version is not None and (name, version) not in self.versions:
            raise PassbarError(f'"{name}" has no version {version}.')
        return self.current[name] if version is None else self.versions[name, version]


def name_from(words: str) -> str:
    """A title as a name: "Made-up policy" is made-up-policy."""
    return re.sub(r"[^\w.]+", "-", words.strip().lower()).strip("-.")[:60]


def define(store: Store, criterion: Criterion) -> Criterion:
    """Store a criterion, or its next version if it differs. Labels keep the version that they answered."""
    with store.transaction():
        current = Schema(store).current
        if old := current.get(criterion.name):
            if old.kind != criterion.kind:
                raise PassbarError(f'"{old.name}" takes {old.scale}, and its kind cannot change. Choose a new name.')
            if replace(criterion, version=old.version) == old:
                return old
        elif alike := [name for name in (*current, *RESERVED_NAMES) if header_key(name) == header_key(criterion.name)]:
            raise PassbarError(f'the name "{alike[0]}" is taken. Choose another.')
        _vet(criterion)
        criterion = replace(criterion, version=old.version + 1 if old else 1)
        insert_criterion(store, criterion.name, criterion.version, pack(criterion))
    return criterion


def _vet(criterion: Criterion) -> None:
    choices, low, high = criterion.choices, criterion.low, criterion.high
    if not _NAME.fullmatch(criterion.name):
        raise PassbarError(f'"{criterion.name}" cannot name a criterion. Use letters, digits, dots and hyphens.')
    distinct = {choice.strip().casefold() for choice in choices} - {""}
    if criterion.kind == "category" and not len(choices) == len(distinct) > 1:
        raise PassbarError("a category needs two or more different choices.")
    if choices and criterion.kind != "category":
        raise PassbarError("only a category has choices.")
    bounds = [bound for bound in (low, high) if bound is not None]
    if bounds and criterion.kind != "number":
        raise PassbarError("only a number has a lowest and a highest value.")
    if not all(map(math.isfinite, bounds)) or (len(bounds) == 2 and bounds[0] >= bounds[1]):
        raise PassbarError("the lowest value must be a number below the highest.")
    if criterion.check and criterion.kind != "pass-fail":
        raise PassbarError("only a pass-fail criterion has a check.")
