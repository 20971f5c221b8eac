"""Sentences on what differs between two sides apart from their results: prompts, models, judges and checks."""

from collections import Counter
from collections.abc import Iterator, Sequence

from passbar.comparison.changes import ColumnPair
from passbar.comparison.side import Column, Facts
from passbar.core.text import plural


def prompt_edit(before: Column, after: Column) -> tuple[list[str], list[str]]:
    """The lines that only the earlier prompt has, and those that only the later one has."""
    old, new = Counter(before.prompt_lines), Counter(after.prompt_lines)
    return list((old - new).elements()), list((new - old).elements())


def prompt_sentence(before: Column, after: Column) -> str:
    removed, added = prompt_edit(before, after)
    name = after.prompt if before.prompt == after.prompt else f"{before.prompt} → {after.prompt}"
    size = f"{plural(len(removed), 'line')} removed, {len(added):,} added" if removed or added else "edited"
    return f"Prompt ({name}): {size}."


def _setting(name: str, before: str, after: str) -> str:
    return name if "#" in before + after else f"{name} {before} → {after}"


def _column_notes(before: Column, after: Column) -> Iterator[str]:
    if before.model != after.model:
        yield f"Model: {before.model} → {after.model}."
    elif before.served_models and after.served_models and before.served_models != after.served_models:
        old, new = ", ".join(before.served_models), ", ".join(after.served_models)
        yield f"Model served for {after.provider}: {old} → {new}."
    for judge, models in after.judge_models.items():
        if (earlier := before.judge_models.get(judge, models)) != models:
            yield f"Model served for the judge {judge}: {', '.join(earlier)} → {', '.join(models)}."
    names = sorted(name for name in before.settings | after.settings)
    settings = [(name, before.settings.get(name, "unset"), after.settings.get(name, "unset")) for name in names]
    if changed := [_setting(name, old, new) for name, old, new in settings if old != new]:
        yield f"Settings of {after.provider}: {', '.join(changed)}."
    if before.prompt_digest != after.prompt_digest:
        yield prompt_sentence(before, after)


def column_notes(pairs: Sequence[ColumnPair]) -> list[str]:
    """Each sentence once, though columns share prompts and models."""
    return list(dict.fromkeys(note for pair in pairs for note in _column_notes(pair.before, pair.after)))


def pairing_notes(pairs: Sequence[ColumnPair]) -> Iterator[str]:
    for pair in pairs:
        if pair.before.name != pair.after.name:
            yield f"Columns: {pair.after.name} is paired with {pair.before.name}, after equal columns and in order."


def case_notes(edited: Sequence[tuple[Facts, Facts, tuple[str, ...]]]) -> Iterator[str]:
    swaps = Counter((before.judges, after.judges) for before, after, edits in edited if "judge" in edits)
    for judges, count in swaps.most_common(5):
        old, new = (", ".join(judge.rpartition(" ")[0] for judge in side) for side in judges)
        swap = f"the settings of {new} changed" if old == new else f"{old} → {new}"
        yield f"Judge: {swap}, in {plural(count, 'case')}."
    counts = Counter(edit for _, _, edits in edited for edit in edits)
    for edit, subject in (("checks", "Checks"), ("inputs", "Inputs"), ("scoring", "Threshold or transform")):
        if counts[edit]:
            yield f"{subject}: edited in {plural(counts[edit], 'case')}."
