"""What the command line adds to a suite, or picks from it."""

from msgspec import Struct

from passbar.core.errors import PassbarError
from passbar.core.plan import Case


class Selection(Struct, frozen=True, omit_defaults=True):
    """Everything outside the suite's files that shapes its plan. A run stores it, so `--resume` needs no flags."""

    filter_pattern: str | None = None
    repeat: int | None = None
    grader: str | None = None
    env_files: tuple[str, ...] = ()


def select(cases: list[Case], selection: Selection) -> list[Case]:
    if selection.filter_pattern is None:
        return cases
    from passbar.scripting.javascript import search

    chosen = [
        case for case in cases if case.description and search(selection.filter_pattern, case.description) is not None
    ]
    if not chosen:
        raise PassbarError(
            f'No test\'s description matches --filter-pattern "{selection.filter_pattern}". '
            "It is a regular expression, and letter case counts."
        )
    return chosen
