"""Errors that a user can act on. Their text is plain: it reaches the terminal, pytest and the browser alike."""

from collections.abc import Iterable

from msgspec import Struct

SHOWN_PROBLEMS = 30


class PassbarError(Exception):
    """Something the user can fix. The command prints it with no traceback and exits 1."""


class Location(Struct, frozen=True, gc=False):
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Problem(Struct, frozen=True):
    where: Location
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where.file else self.message


class InputError(PassbarError):
    """Every mistake found in the user's files, reported together."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = problems
        lines = [str(problem) for problem in problems[:SHOWN_PROBLEMS]]
        if len(problems) > SHOWN_PROBLEMS:
            lines.append(f"... and {len(problems) - SHOWN_PROBLEMS} more")
        super().__init__("\n".join(lines))


def install_hint(extra: str) -> str:
    """How to get an extra. Passbar is on no package index, where its name could bring someone else's code."""
    return f"Install the {extra} extra: pip install '.[{extra}]' in your clone of Passbar."


def near_miss(word: str, known: Iterable[str], cutoff: float = 0.8) -> str | None:
    """The known name that `word` is probably a misspelling of. Letter case, `-` and `_` do not count."""
    from difflib import get_close_matches

    def bare(name: str) -> str:
        return name.lower().replace("_", "").replace("-", "")

    names = {bare(name): name for name in known}
    matches = get_close_matches(bare(word), names, n=1, cutoff=cutoff)
    return names[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no name is close."""
    match = near_miss(word, known, cutoff=0.7)
    return f' Did you mean "{match}"?' if match else ""
