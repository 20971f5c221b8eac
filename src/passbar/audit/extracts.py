"""Scripts that pick one piece out of a reply, by position or by pattern, and compare it with one thing."""

import re
from collections.abc import Iterator

from passbar.audit.code_reading import read_code
from passbar.audit.probe import Probe

_PICKING = re.compile(r"(?:\?\.)?\[(?:-?\d+|-?\d*:-?\d*)\]|\.(?:slice|substring|at|charAt|group|pop|shift)\([-\d, ]*\)")
_CONVERTING = re.compile(r"\b(?:parseInt|parseFloat|Number|int|float)(?=\()|, 10(?=\))")
_FURTHEST = 200


def replies_for_extract(probe: Probe) -> list[str] | None:
    """Replies that put what the script looks for wherever it may look. None if it does more than that."""
    script = probe.check.script
    if script is None or script.path or probe.check.threshold is not None or probe.check.transform:
        return None
    rest = _CONVERTING.sub("", _PICKING.sub("", probe.source))
    mentions = read_code(rest, script.language)
    numbers, words = set(mentions.numbers), [text for text in mentions.strings if text.strip()]
    is_simple = len(numbers) <= 1 and len(words) + len(mentions.patterns) == 1 and not (words and numbers)
    measures = {"length", "len", "count", "size"} & mentions.operations
    if rest == probe.source or not (mentions.plain and is_simple) or measures or mentions.loops:
        return None
    near = [f"{number + step:g}" for number in numbers for step in (0, 1, -1)]
    pieces = [*probe.texts, *(re.sub(r"\d+(?:\.\d+)?", number, text) for text in probe.texts for number in near)]
    return [reply for piece in pieces for reply in _placed(piece, probe)]


def _placed(piece: str, probe: Probe) -> Iterator[str]:
    offsets = [size for size in probe.sizes if size < _FURTHEST]
    yield piece
    for separator in {" ", "\n", "\n\n", *probe.mentions.strings}:
        yield separator.join([piece] * (max(offsets, default=0) + 2))
    for size in offsets:
        yield from ("x" * size + piece, piece + "x" * size)
