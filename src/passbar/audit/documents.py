"""Made-up JSON replies for a script that parses the output and reads some of its fields."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product
from typing import Any, NamedTuple

from passbar.audit import filler
from passbar.audit.code_reading import Mentions, read_code

MOST_DOCUMENTS = 1500
_LONGEST_VALUE = 5000
ABSENT: Any = object()

_PARSE = r"(?:JSON\.parse|json\.loads)\(\s*output(?:\.(?:trim|strip)\(\))?\s*\)"
_PARSED = rf"(?:typeof output ===? .string. \? {_PARSE} : output|{_PARSE})"
_ALIAS = re.compile(rf"\b(\w+)\s*=\s*{_PARSED}(?=\s*(?:;|$))", re.MULTILINE)
_UNPACKED = re.compile(rf"\{{([\w\s,]+)\}}\s*=\s*{_PARSED}(?=\s*(?:;|$))", re.MULTILINE)
_STEP = r"""\.get\(['"](\w+)['"](?:,[^()]*)?\)|\[['"](\w+)['"]\]|\??\.(?!length\b)(\w+)\b(?!\s*\()"""

Path = tuple[str, ...]


def document(values: dict[Path, Any]) -> str:
    whole: dict[str, Any] = {}
    for (*parents, key), value in values.items():
        inner = whole
        for parent in parents:
            inner = inner.setdefault(parent, {})
        if value is not ABSENT:
            inner[key] = value
    return json.dumps(whole)


class Fields(NamedTuple):
    paths: list[Path]
    # What the script mentions once the parsing and the keys are taken out.
    mentions: Mentions

    def values(self) -> list[Any]:
        """One value for each thing that the script can tell apart. A field that is only compared to numbers is one."""
        strings, numbers = self.mentions.strings, sorted(set(self.mentions.numbers))
        near = [sign * number + step for number in numbers for sign in (1, -1) for step in (0, 1, -1)]
        near += [(low + high) / 2 for low, high in pairwise(numbers)]
        found: list[Any] = [*strings, "lorem", "", [], ["lorem"], *([strings, " ".join(strings)] * bool(strings))]
        if numbers and not strings and not self.measures and self.mentions.operations <= {"if", "return"}:
            return list(dict.fromkeys(near))
        if not self.measures:
            return [*dict.fromkeys(near), *found, {}, True, False, None, 0, 0.5, ABSENT]
        sizes = dict.fromkeys(int(size) for size in near if 0 < size < _LONGEST_VALUE)
        return found + [value for size in sizes for value in (["lorem"] * size, "x" * size, filler.words(size))]

    @property
    def measures(self) -> bool:
        return bool({"length", "len"} & self.mentions.operations)

    @property
    def exhaustible(self) -> bool:
        """Whether `documents` tries everything that the script can tell apart."""
        mentions = self.mentions
        reads_more = mentions.patterns or {"output", "context"} & mentions.names
        small = max(mentions.numbers, default=0) < _LONGEST_VALUE - 1 or not self.measures
        return mentions.plain and not reads_more and small and len(self.values()) ** len(self.paths) <= MOST_DOCUMENTS

    def documents(self, path: Path = (), values: Sequence[Any] = ()) -> Iterator[str]:
        """Each combination of values. With `path`, that field takes `values` only."""
        usual = self.values()
        for chosen in islice(product(*(values if one == path else usual for one in self.paths)), MOST_DOCUMENTS):
            yield document(dict(zip(self.paths, chosen, strict=True)))


@lru_cache(maxsize=1024)
def fields_of(source: str, language: str) -> Fields | None:
    """None unless the script uses the parsed reply only to read fields by name."""
    if not re.search(_PARSE, source):
        return None
    paths: list[Path] = [(key,) for keys in _UNPACKED.findall(source) for key in re.findall(r"\w+", keys)]
    roots = [_PARSE, *(rf"(?<![\w.'\"]){alias}\b(?!['\"])" for alias in _ALIAS.findall(source))]

    def take(read: re.Match[str]) -> str:
        paths.append(tuple("".join(step) for step in re.findall(_STEP, read[1])))
        return "field"

    rest = _ALIAS.sub("parsed = field", _UNPACKED.sub("parsed = field", source))
    rest = re.sub(rf"(?:{'|'.join(roots)})((?:{_STEP})*)", take, rest)
    paths = list(dict.fromkeys(paths))
    if not paths or not all(paths) or any(a != b and a == b[: len(a)] for a in paths for b in paths):
        return None
    return Fields(paths, read_code(rest, language))
