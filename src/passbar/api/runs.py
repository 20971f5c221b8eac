"""Stored runs whose outputs came with the test cases, and their gate."""

import contextlib
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING

from msgspec.structs import replace

from passbar.core.plan import Plan, Prompt, ProviderSpec, Target
from passbar.core.results import Run
from passbar.engine.run import start_run
from passbar.store.database import Store
from passbar.store.runs import update_run

if TYPE_CHECKING:
    from passbar.comparison.changes import Comparison
    from passbar.comparison.side import Side

_AS_GIVEN = Prompt("{{ input }}")
YOUR_APP = Target(ProviderSpec("your app"), _AS_GIVEN)


def open_run(plan: Plan, store: Store) -> Run:
    """`plan` has no targets. Raises PassbarError, before any call, for a judge that cannot work."""
    # start_run vets each target's provider, and the user's code is none.
    run = start_run(replace(plan, targets=[Target(ProviderSpec("echo"), _AS_GIVEN)]), store)
    run.targets = [YOUR_APP]
    update_run(store, run)
    return run


@contextlib.contextmanager
def baseline_side(store: Store, reference: str | None, suite: str) -> Iterator["Side | None"]:
    """Opened before the run, so that a wrong name costs no call."""
    if reference is None:
        yield None
        return
    from passbar.reports.sources import open_baseline

    with open_baseline(store, reference, suite, inf) as side:
        yield side


def held_to(baseline: "Side | None", run: Run, store: Store) -> "Comparison | None":
    if baseline is None:
        return None
    from passbar.comparison.gate import hold_to_baseline

    return hold_to_baseline(store, run, baseline)
