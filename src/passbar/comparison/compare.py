"""Comparing two sides."""

from collections import Counter
from collections.abc import Iterable, Sequence

from passbar.comparison.changes import Change, ColumnPair, Comparison, Kind, Shift, classify, edits_between, got_worse
from passbar.comparison.matching import match_cases, match_columns
from passbar.comparison.paired import holm, paired_test
from passbar.comparison.setup import case_notes, column_notes, pairing_notes
from passbar.comparison.side import Entry, Result, Side, columns_of, load_side
from passbar.core.results import Counts, Run
from passbar.store.database import Store
from passbar.store.outcomes import differs_between, failed_checks

_STRANGERS = "Cases: the two sides have none in common."
# A case before and after, and what was edited in it.
_Twins = tuple[Entry, Entry, tuple[str, ...]]


def compare_runs(store: Store, before: Run, after: Run, columns: tuple[int, int] | None = None) -> Comparison:
    """With `columns`, only that column of `before` is set against that one of `after`, which may be the same run."""
    earlier = load_side(store, before)
    return compare(earlier, earlier if after.id == before.id else load_side(store, after), columns)


def compare_changed(store: Store, before: Run, after: Run) -> Comparison:
    """Leaves the cases that did not move in the database, so only `changes` and `setup` describe the whole runs."""
    aligned = all(old == new for old, new in match_columns(columns_of(before), columns_of(after)).pairs)
    moved = [differs_between(before.id, after.id)] if aligned else []
    comparison = compare(load_side(store, before, *moved), load_side(store, after, *moved))
    comparison.setup = [note for note in comparison.setup if note != _STRANGERS]
    return comparison


def compare(before: Side, after: Side, columns: tuple[int, int] | None = None) -> Comparison:
    pairs, dropped, new = ([columns], [], []) if columns else match_columns(before.columns, after.columns)
    cases = match_cases(before, after)
    twins = _with_edits(cases.pairs, before, after)
    found = Comparison(before, after, [], {kind: [] for kind in Kind}, [], 0, 0, 0)
    for old, now in pairs:
        found.columns.append(_compare_column(found, twins, old, now))
        _add_singles(found, cases.only_before, old, None)
        _add_singles(found, cases.only_after, None, now)
    for old in dropped:
        _add_singles(found, before.entries, old, None)
    for now in new:
        _add_singles(found, after.entries, None, now)
    _find_regressions_under_edits(found, twins)
    tests = [pair.test for pair in found.columns if pair.test]
    for test, p in zip(tests, holm([test.p for test in tests]), strict=True):
        test.p = p
    _name_and_order(found)

    found.setup += column_notes(found.columns)
    found.setup += case_notes([(before.facts[a.hash], after.facts[b.hash], edits) for a, b, edits in twins if edits])
    found.setup += () if columns else pairing_notes(found.columns)
    found.setup += [f"Columns: {after.columns[index].name} is new." for index in new]
    found.setup += [f"Columns: {before.columns[index].name} is gone." for index in dropped if not after.partial]
    if before.entries and after.entries and not cases.pairs:
        found.setup.append(_STRANGERS)
    if before.partial and found.changes[Kind.ADDED]:
        found.setup.append(f"Cases: {before.label} covers only part of its suite, so the rest count as added.")
    return found


def _with_edits(pairs: Sequence[tuple[Entry, Entry]], before: Side, after: Side) -> list[_Twins]:
    differing = [pair for pair in pairs if pair[0].hash != pair[1].hash]
    before.load_facts([old.hash for old, _ in differing])
    after.load_facts([now.hash for _, now in differing])
    return [
        (old, now, () if old.hash == now.hash else edits_between(before.facts[old.hash], after.facts[now.hash]))
        for old, now in pairs
    ]


def _add_singles(found: Comparison, entries: Iterable[Entry], old: int | None, now: int | None) -> None:
    for entry in entries:
        if now is not None and (result := entry.results[now]):
            change = Change(Kind.ADDED, entry, found.after.columns[now].name, None, now, None, result)
            found.changes[Kind.ADDED].append(change)
        elif old is not None and (result := entry.results[old]):
            if found.after.partial:
                found.not_run += 1
            else:
                change = Change(Kind.REMOVED, entry, found.before.columns[old].name, old, None, result, None)
                found.changes[Kind.REMOVED].append(change)


def _compare_column(found: Comparison, twins: Sequence[_Twins], old: int, now: int) -> ColumnPair:
    name = found.after.columns[now].name
    both: list[tuple[Result, Result]] = []
    differences: Counter[float] = Counter()
    left_out = 0
    for earlier, later, edits in twins:
        before, after = earlier.results[old], later.results[now]
        if before is None or after is None:
            _add_singles(found, [earlier], old, None)
            _add_singles(found, [later], None, now)
            continue
        both.append((before, after))
        tries, tries_now = before.decided, after.decided
        if not edits and tries and tries_now:
            differences[after.passed / tries_now - before.passed / tries] += 1
        elif edits or before.errors or after.errors:
            left_out += 1
        if kind := Kind.EDITED if edits else classify(before, after):
            found.changes[kind].append(Change(kind, later, name, old, now, before, after, edits))
        else:
            found.unchanged += 1
            found.still_failing += after.failed > 0
    measured = found.before.stored and found.after.stored
    cost, latency = _cost_and_latency(both) if measured else (None, None)
    return ColumnPair(
        old, now, found.before.columns[old], found.after.columns[now],
        _counts([before for before, _ in both]), _counts([after for _, after in both]),
        paired_test(differences) if differences else None, left_out, cost, latency,
    )  # fmt: skip


def _counts(results: Sequence[Result]) -> Counts:
    return Counts(
        sum([result.passed for result in results]),
        sum([result.failed for result in results]),
        sum([result.errors for result in results]),
        sum([result.unchecked for result in results]),
    )


def _cost_and_latency(both: Sequence[tuple[Result, Result]]) -> tuple[Shift | None, Shift | None]:
    costs: list[tuple[float, float]] = []
    latencies: list[tuple[float, float]] = []
    for before, after in both:
        replies, replies_now = before.total - before.errors, after.total - after.errors
        if replies and replies_now:
            latencies.append((before.latency_ms / replies, after.latency_ms / replies_now))
            if before.cost is not None and after.cost is not None:
                costs.append((before.cost / replies, after.cost / replies_now))
    return (
        Shift(*(sum(side) / len(side) for side in zip(*costs, strict=True))) if costs else None,
        Shift(*(sorted(side)[len(side) // 2] for side in zip(*latencies, strict=True))) if latencies else None,
    )


def _find_regressions_under_edits(found: Comparison, twins: Sequence[_Twins]) -> None:
    """Adding a check to defaultTest edits every case. One that an untouched check now fails has still regressed."""
    suspects = {
        (change.after.row, change.after_column): change
        for change in found.changes[Kind.EDITED]
        if change.before and change.after and got_worse(change.before, change.after)
        if not {"inputs", "scoring"} & set(change.edits)
    }
    if not suspects or not found.after.stored:
        return
    earlier = {now.key: old.hash for old, now, edits in twins if edits}
    store, run = found.after.stored
    for row, column, place in failed_checks(store, run.id, {row for row, _ in suspects}):
        if change := suspects.get((row, column)):
            old, now = found.before.facts[earlier[change.case.key]], found.after.facts[change.case.hash]
            check = now.checks[place]
            # Under a threshold, or with no weight, a check may have been failing all along in a case that passed.
            if check in old.checks and not check.endswith("*0") and not old.has_threshold:
                change.kind = Kind.REGRESSED
    edited = found.changes[Kind.EDITED]
    found.changes[Kind.REGRESSED] += [change for change in edited if change.kind is Kind.REGRESSED]
    found.changes[Kind.EDITED] = [change for change in edited if change.kind is Kind.EDITED]


def _urgency(change: Change) -> tuple[bool, bool, int]:
    result = change.after or change.before or Result()
    return not (result.failed or result.errors), not change.case.mandatory, result.row


def _name_and_order(found: Comparison) -> None:
    for kind, changes in found.changes.items():
        side = found.before if kind is Kind.REMOVED else found.after
        side.load_titles([change.case.hash for change in changes])
        for change in changes:
            change.title = side.titles[change.case.hash]
        changes.sort(key=_urgency)
