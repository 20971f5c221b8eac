"""Labelled outputs from a file, with the verdicts that it holds or the texts for a judge to read."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from passbar.core.errors import InputError, Location, PassbarError, Problem
from passbar.core.results import Reply, Sample
from passbar.core.tables import header_key
from passbar.core.text import as_text, excerpt, plural, quoted
from passbar.core.typed_numbers import read_number, read_numbers
from passbar.review.subjects import input_text
from passbar.validation.answers import Words, is_blank, majority, people_of
from passbar.validation.labelled import Labelled, midpoint_note
from passbar.validation.ranks import best_cutoff
from passbar.validation.records import Item, Method, People, Sampling, Split, scores_by_label
from passbar.validation.sheet import Sheet, stem_of
from passbar.validation.splits import FILE_ROW, split_of

_HUMAN = ("human", "label", "human_label")
_INPUT = ("input", "question", "query", "prompt")
_OUTPUT = ("output", "actual_output", "response", "answer", "reply")
_REASON = ("judge_reason", "judge_reasoning", "reason", "reasoning", "explanation", "rationale")
_LENGTH = ("output_chars", "answer_chars", "length")
_OWN_WORDS = "Name your words with --pass-value and --fail-value."
KEPT_CHARS = 4000


class Columns(Struct, frozen=True, kw_only=True):
    """How to read a file of labels. Each field is an option of `judge validate`."""

    human_columns: tuple[str, ...] = ()
    judge_column: str | None = None
    output_column: str | None = None
    reason_column: str | None = None
    length_column: str | None = None
    group_by: str | None = None
    pair_by: str | None = None
    where: tuple[str, ...] = ()
    pass_values: tuple[str, ...] = ()
    fail_values: tuple[str, ...] = ()
    human_threshold: float | None = None
    judge_threshold: float | None = None
    scale: tuple[float, float] | None = None
    sampling: Sampling = "unknown"
    sheet: str | None = None


def _refuse_unread(sheet: Sheet, column: str, texts: Sequence[str], read: Mapping[str, object], hint: str) -> None:
    unread = {text for text, value in read.items() if value is None and not is_blank(text)}
    problems = [
        Problem(Location(sheet.file), f'row {sheet.rows[at][0]} has {quoted(texts[at])} under "{column}", {hint}')
        for at in sorted(map(texts.index, sorted(unread)[:10]))
    ]
    if problems:
        raise InputError(*problems)


def _read_humans(sheet: Sheet, names: Sequence[str], given: Columns, items: Sequence[Item]) -> tuple[bool, int, str]:
    """Gives whether they are graded, how many rows are tied, and what had to be assumed."""
    words, texts = Words(given.pass_values, given.fail_values), [sheet.texts(name) for name in names]
    graded = given.human_threshold is not None or words.are_scores([text for column in texts for text in column])
    read = words.read_all(set().union(*texts), graded)
    hint = "which is not a number." if graded else f"which is neither a pass nor a fail. {_OWN_WORDS}"
    for name, column in zip(names, texts, strict=True):
        _refuse_unread(sheet, name, column, {text: read[text] for text in set(column)}, hint)
    if not (values := [value for value in read.values() if value is not None]):
        raise PassbarError(f'{sheet.file} has no label under "{names[0]}".')
    rows = list(zip(*texts, strict=True))
    answers = {row: [value for text in row if (value := read[text]) is not None] for row in set(rows)}
    if not graded:
        verdicts = {row: majority([bool(value) for value in some]) for row, some in answers.items()}
        for item, row in zip(items, rows, strict=True):
            item.human = verdicts[row]
        return False, sum(n for row, n in Counter(rows).items() if answers[row] and verdicts[row] is None), ""
    threshold = (min(values) + max(values)) / 2 if given.human_threshold is None else given.human_threshold
    for item, row in zip(items, rows, strict=True):
        if scores := answers[row]:
            item.human_score = math.fsum(scores) / len(scores)
            item.human = item.human_score >= threshold
    return True, 0, midpoint_note(threshold) if given.human_threshold is None else ""


def _read_verdicts(sheet: Sheet, column: str, given: Columns, items: Sequence[Item]) -> tuple[list[str], str]:
    """Gives warnings, and what had to be assumed. A reply that cannot be read is no verdict."""
    words, texts, assumed = Words(given.pass_values, given.fail_values), sheet.texts(column), ""
    if given.judge_threshold is not None or given.scale or words.are_scores(texts):
        low, high = given.scale or (-math.inf, math.inf)
        scores = {text: n for text, n in read_numbers(texts).items() if n is not None and low <= n <= high}
        for item, text in zip(items, texts, strict=True):
            item.score = scores.get(text)
        if (threshold := given.judge_threshold) is None and scores:
            best = best_cutoff(*scores_by_label(items))
            threshold = best[0] if best else (min(scores.values()) + max(scores.values())) / 2
            assumed = f"its cut-off of {threshold:g} was chosen on these same labels. Fix one with --judge-threshold"
        verdicts = {text: score >= (threshold or 0) for text, score in scores.items()}
    else:
        verdicts = {text: verdict for text in set(texts) if (verdict := words.read(text)) is not None}
    reasons = sheet.texts(sheet.column(given.reason_column) if given.reason_column else sheet.find(*_REASON))
    for item, text, reason in zip(items, texts, reasons, strict=True):
        item.judge = verdicts.get(text)
        item.reason = (reason or (text if item.judge is None else ""))[:KEPT_CHARS]
    unread = Counter([text for text in texts if text not in verdicts and not is_blank(text)])
    examples = ", ".join(quoted(text, 30) for text, _ in unread.most_common(3))
    if not verdicts:
        raise PassbarError(f'"{column}" holds no verdict' + (f", only {examples}. {_OWN_WORDS}" if unread else "."))
    warning = f'{plural(unread.total(), "value")} under "{column}" counted as no verdict, such as {examples}.'
    return [warning] if unread else [], assumed


def _raters(sheet: Sheet, humans: Sequence[str]) -> list[str]:
    """The named columns, or beside "human" or "human_final", its numbered neighbours."""
    if len(humans) > 1:
        return list(humans)
    stem = stem_of(humans[0])
    return [name for name in sheet.columns if stem and re.fullmatch(rf"{re.escape(stem)}\d+", header_key(name))]


def _people_by_group(
    items: Sequence[Item], answers: Mapping[str, Sequence[str]], words: Words, graded: bool
) -> dict[str, list[People]]:
    places: dict[str, list[int]] = {}
    for at, item in enumerate(items if len(answers) > 1 and items and items[0].group else ()):
        places.setdefault(item.group, []).append(at)
    return {
        group: people_of({name: [texts[at] for at in some] for name, texts in answers.items()}, words, graded)
        for group, some in places.items()
    }


def _samples(sheet: Sheet, output: str, hidden: Sequence[str | None]) -> list[Sample]:
    """Every other column is a variable. The labels are not, so that no judge can read them."""
    question, samples = sheet.find(*_INPUT), []
    for number, row in sheet.rows:
        variables = {name: value for name, value in row.items() if name != output and name not in hidden}
        prompt = as_text(row.get(question) or "") if question else ""
        reply = Reply("" if row.get(output) is None else row[output])
        samples.append(
            Sample(f"{FILE_ROW}{number}", ({"input": prompt} if question else {}) | variables, prompt, reply)
        )
    return samples


def read_labels(path: Path, given: Columns, split: Split = "all") -> Labelled:
    named = (given.judge_column, given.output_column, given.reason_column, given.group_by, given.pair_by)
    known = [*(given.human_columns or _HUMAN), *filter(None, named), *_OUTPUT, *_INPUT]
    # A judge that is run may read any column. Verdicts that the file already holds need only these.
    only = [*known, *_REASON, *_LENGTH, given.length_column or "length"] if given.judge_column else None
    sheet = Sheet(path, known, given.sheet, given.where, only)

    def column(name: str | None, *usual: str) -> str | None:
        return sheet.column(name) if name else sheet.find(*usual)

    humans = [sheet.column(name) for name in dict.fromkeys(given.human_columns)]
    if not (humans := humans or list(filter(None, [sheet.find(*_HUMAN)]))):
        raise PassbarError(f"Say which column holds people's labels with --human-column: {', '.join(sheet.columns)}.")
    judge, output, question = column(given.judge_column), column(given.output_column, *_OUTPUT), sheet.find(*_INPUT)
    if judge in humans:
        raise PassbarError(f'"{judge}" cannot be both the labels and the verdicts.')
    if not (judge or output):
        advice = "Name its verdicts with --judge-column, or the texts to judge with --output-column"
        raise PassbarError(f"{sheet.file} has no column of outputs. {advice}: {', '.join(sheet.columns)}.")
    if given.pair_by and not given.group_by:
        raise PassbarError("--pair-by compares the groups that --group-by makes. Give both.")
    if judge and split != "all":
        keys = sheet.texts(column(given.pair_by) or question or output or sheet.columns[0])
        sheet.rows = [row for row, key in zip(sheet.rows, keys, strict=True) if split_of(key) == split]
    items = [Item(number) for number, _ in sheet.rows]
    for field, name in (("case", column(given.pair_by)), ("input", question), ("output", output)):
        for item, text in zip(items, sheet.texts(name) if name else (), strict=False):
            setattr(item, field, text[:KEPT_CHARS])
    for item, text in zip(items, sheet.texts(column(given.group_by)) if given.group_by else (), strict=False):
        item.group = excerpt(text, 80) if len(text) > 80 else text or "(blank)"
    if length := column(given.length_column, *(() if output else _LENGTH)):
        texts = sheet.texts(length)
        sizes = {text: None if (size := read_number(text, whole=True)) is None else int(size) for text in set(texts)}
        for item, text in zip(items, texts, strict=True):
            item.length = sizes[text]
    elif output:
        for item, text in zip(items, sheet.texts(output), strict=True):
            item.length = len(text)

    graded, disputed, assumed = _read_humans(sheet, humans, given, items)
    raters, words = (
        [name for name in _raters(sheet, humans) if name != judge],
        Words(given.pass_values, given.fail_values),
    )
    notes, judge_assumed = _read_verdicts(sheet, judge, given, items) if judge else ([], "")
    samples = _samples(sheet, output, [*humans, *raters]) if output and not judge else []
    for item, sample in zip(items, samples, strict=False):
        item.input = item.input or input_text(sample)[:KEPT_CHARS]
    answers = {name: sheet.texts(name) for name in raters}
    method = Method(
        sampling=given.sampling, disputed=disputed, provisional=assumed or judge_assumed, notes=notes,
        people=people_of(answers, words, graded), people_by_group=_people_by_group(items, answers, words, graded),
    )  # fmt: skip
    description = f"{', '.join(humans)} in {sheet.file}" + (
        f" where {' and '.join(given.where)}" if given.where else ""
    )
    labelled = Labelled(description=description, items=items, samples=samples, method=method, split=split)
    return labelled.only(split)
