"""A judge's state in plain words, for the terminal, the exports and the viewer alike."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from passbar.core.intervals import Rate
from passbar.core.results import SCAN_SUFFIX, Run
from passbar.core.text import excerpt, plural
from passbar.reports.figures import interval, percent
from passbar.store.database import Store
from passbar.validation.uses import uses_of

if TYPE_CHECKING:
    from passbar.validation.marks import Mark
    from passbar.validation.records import ColumnRate

NAMED_JUDGES = 2
SHOWN_COLUMNS = 3


def with_interval(rate: Rate | None) -> str:
    return f"{percent(rate.value)} ({interval(rate)})" if rate else "unknown"


def run_marks(store: Store, run: Run, corrected: bool = True) -> list["Mark"]:
    """A run with no judge loads none of the code behind them."""
    if not uses_of(store, run):
        return []
    from passbar.validation.marks import marks_of

    return marks_of(store, run, corrected=corrected)


def state_words(mark: "Mark") -> str:
    """What follows the judge's name."""
    if mark.tpr and mark.tnr:
        rates = f"TPR {with_interval(mark.tpr)}, TNR {with_interval(mark.tnr)}"
        return f"is validated: {rates}" if mark.state == "validated" else f"failed validation: {rates}"
    words = {"stale": "is stale", "failed": "failed validation"}.get(mark.state)
    return f"{words or 'is not validated'}: {mark.reason}" if mark.reason else "was never validated"


def rate_words(rate: "ColumnRate") -> str:
    borrowed = " by a borrowed calibration" if rate.corrected.borrowed else ""
    return f"judged {percent(rate.judged.value)}, corrected {with_interval(rate.corrected.rate)}{borrowed}"


def _validate_command(mark: "Mark", run: Run) -> str:
    from passbar.suite.config_files import SUITE_SUFFIXES, command_on

    suite = Path(run.suite.removesuffix(SCAN_SUFFIX).split(os.pathsep)[0])
    if suite.suffix not in SUITE_SUFFIXES:
        return "passbar judge validate"
    # Unnamed, it would be the suite's one judge, which need not be the one that a dataset's cases brought.
    return command_on(suite, "judge", "validate", mark.name)


def judges_line(marks: Sequence["Mark"], run: Run) -> str | None:
    """One line for a whole run, however many judges it has."""
    if not marks:
        return None
    sentences = []
    if len(marks) > NAMED_JUDGES or len({mark.name for mark in marks}) < len(marks):
        states = ", ".join(f"{count:,} {state}" for state, count in Counter(mark.state for mark in marks).items())
        sentences.append(f"{plural(len(marks), 'judge')}: {states}")
    else:
        for mark in marks:
            rates = [rate for rate in mark.rates if rate.corrected.rate][:SHOWN_COLUMNS]
            shown = [(f"{excerpt(rate.name, 30)} " if len(mark.rates) > 1 else "") + rate_words(rate) for rate in rates]
            sentences.append("; ".join([f'Judge "{excerpt(mark.name, 40)}" {state_words(mark)}', *shown]))
    if cautions := list(dict.fromkeys(caution for mark in marks for caution in mark.cautions)):
        sentences.append(f"{'It' if len(marks) == 1 else 'A judge'} {', and '.join(cautions)}")
    if any(mark.state != "validated" for mark in marks):
        sentences.append(f"See `{_validate_command(marks[0], run) if len(marks) == 1 else 'passbar judge list'}`")
    return ". ".join(sentences) + "."


def comparison_caveat(store: Store, run: Run) -> str | None:
    """Even a validated judge errs differently on different systems, and can rank two the wrong way round."""
    if not (marks := run_marks(store, run, corrected=False)):
        return None
    wanting = sum(mark.state != "validated" for mark in marks)
    doubt = f", {wanting:,} of them not validated" if 0 < wanting < len(marks) else ", not validated" * bool(wanting)
    advice = "Before you trust a small difference, label both runs and use `passbar judge correct`."
    return f"This comparison rests on the verdicts of {plural(len(marks), 'judge')}{doubt}. {advice}"


def run_line(store: Store, run: Run) -> str | None:
    return judges_line(run_marks(store, run), run)
