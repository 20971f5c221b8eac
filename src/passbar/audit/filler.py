"""Replies of a chosen size that say nothing."""

from collections.abc import Iterator
from itertools import cycle, islice

UNRELATED = "Clouds drift slowly above a quiet valley, while distant rivers carve their way toward open water."
LARGEST = 200_000
_WORDS = {3: ("zu", "ob", "ek"), 5: ("lorem", "ipsum", "dolor"), 9: ("consequat", "voluptate", "excepteur")}
# How each unit is written: what goes before an item, after it, and between two.
_LAYOUTS = {
    "sentence": [("", ".", " ")],
    "line": [("", "", "\n")],
    "paragraph": [("", ".", "\n\n")],
    "bullet": [("- ", "", "\n"), ("* ", "", "\n"), ("• ", "", "\n"), ("{n}. ", "", "\n")],
    "hashtag": [("", " #tag{n}", " ")],
    "exclamation mark": [("", "!", " ")],
    "question": [("", "?", " ")],
    "emoji": [("", " 🙂", " ")],
}
UNITS = ("word", "character", *_LAYOUTS)


def words(count: int, letters: int = 5) -> str:
    return " ".join(islice(cycle(_WORDS[letters]), max(count, 0)))


def sized(unit: str, count: int, opening: str = "") -> Iterator[str]:
    """Texts of exactly `count` units that begin with `opening` and differ in other measures, plainest first."""
    if count > LARGEST:
        return
    if unit == "word":
        for letters in (5, 9, 3):
            yield f"{opening} {words(count - len(opening.split()), letters)}".strip()
    elif unit == "character":
        for letters in (5, 9, 3):
            yield (f"{opening} {words(count // 3 + 1, letters)}".strip()[:count].rstrip() or "x" * count).ljust(
                count, "x"
            )
    else:
        for length in (6, 1, 25, 150):
            for before, after, between in _LAYOUTS[unit] if length * count < LARGEST else ():
                items = [f"{opening} {words(length)}".strip(), *[words(length).capitalize()] * count][:count]
                yield between.join(before.format(n=n) + item + after.format(n=n) for n, item in enumerate(items, 1))
