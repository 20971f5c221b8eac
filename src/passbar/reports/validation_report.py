"""A validation in the terminal. Doubts about the labels come first, and the judge's status last."""

from collections.abc import Sequence

from rich.text import Text

from passbar.core.intervals import Rate
from passbar.core.text import excerpt, plural
from passbar.reports.figures import dollars, interval, percent
from passbar.reports.judge_wording import with_interval
from passbar.reports.terminal import Terminal, table, text
from passbar.validation.records import Corrected, Findings, Item, Paired, Validation

SHOWN_DISAGREEMENTS = 10
SHOWN_ROWS = 30
STATUS_STYLES = {"validated": "green", "failed": "red", "stale": "yellow", "inconclusive": "yellow"}


def shown_rate(rate: Rate | None) -> Text:
    return text(percent(rate.value), "bold") + text(f" ({interval(rate)})", "dim") if rate else text("-")


def two_places(figure: float | None) -> str:
    return "undefined" if figure is None else f"{figure:.2f}"


def correction_words(corrected: Corrected) -> str:
    if corrected.rate is None:
        return f"No corrected rate: {corrected.note}"
    return f"By {corrected.method}, from {plural(corrected.labels, 'label')}. {corrected.note}".strip()


def cautions(validation: Validation) -> list[str]:
    """What to know before reading the figures."""
    found, relabelled = list(validation.findings.warnings), validation.findings.relabelled
    if validation.split == "test" and validation.earlier_tests:
        found.append(
            f"The test split was already used {plural(validation.earlier_tests, 'time')} for this judge. "
            "Each change made after a look at it flatters these figures, so label fresh outputs before relying on them."
        )
    if relabelled:
        found.append(
            f"{plural(relabelled, 'label')} changed after the judge's verdict was seen. "
            "Reviewing only the disagreements flatters the judge, so check some agreements too."
        )
    return found


def biases(validation: Validation) -> list[str]:
    family = [f"The judge {validation.family_warning}."] if validation.family_warning else []
    return [*validation.findings.biases, *family]


def _matrix(terminal: Terminal, found: Findings) -> None:
    grid = table("", "Judge passed", "Judge failed", "", "Judge agrees (95% interval)", right=(1, 2))
    grid.add_row(
        "People passed", text(f"{found.tp:,}", "green"), text(f"{found.fn:,}", "red"), "  TPR", shown_rate(found.tpr)
    )
    grid.add_row(
        "People failed", text(f"{found.fp:,}", "red"), text(f"{found.tn:,}", "green"), "  TNR", shown_rate(found.tnr)
    )
    terminal.line()
    terminal.show(grid)


def _facts(validation: Validation) -> list[tuple[str, Text | str]]:
    found, method, facts = validation.findings, validation.method, list[tuple[str, Text | str]]()
    facts.append(("Kappa", two_places(found.kappa)))
    if method.sampling == "by-verdict":
        facts.append(("Weighting", "TPR and TNR allow for the labels having been drawn within each verdict"))
    left_out = ((found.no_verdict, "with no verdict"), (method.disputed, "on which people are evenly split"))
    if any(count for count, _ in left_out):
        facts.append(("Left out", ", ".join(f"{count:,} {why}" for count, why in left_out if count)))
    facts.append(
        ("Pass rate", Text.assemble("people ", shown_rate(found.human_rate), ", judge ", shown_rate(found.judge_rate)))
    )
    if found.corrected.rate:
        facts.append(("Corrected", shown_rate(found.corrected.rate) + text(f"  {correction_words(found.corrected)}")))
    elif found.corrected.note and found.unlabelled:
        facts.append(("Corrected", f"none: {found.corrected.note}"))
    if graded := found.graded:
        facts.append(("Scores", f"Spearman {two_places(graded.spearman)}, Kendall {two_places(graded.kendall)}"))
        if graded.suggested_cutoff is not None:
            rates = f"TPR {with_interval(graded.tpr_at_cutoff)} and TNR {with_interval(graded.tnr_at_cutoff)}"
            facts.append(("Best cut-off", f"passing from {graded.suggested_cutoff:g} gives {rates}"))
    for pair in method.people[:SHOWN_DISAGREEMENTS]:
        measure = f"kappa {two_places(pair.kappa)}" if pair.spearman is None else f"Spearman {pair.spearman:.2f}"
        facts.append(
            (
                "People",
                f"{' and '.join(pair.names)} agree on {with_interval(pair.agreed)} of {pair.shared:,}, {measure}",
            )
        )
    if validation.consistency:
        facts.append(
            (
                "Consistency",
                f"{with_interval(validation.consistency)} got one verdict in all {validation.repeats} repeats",
            )
        )
    if validation.cost:
        facts.append(("Cost", dollars(validation.cost)))
    return facts


def _moves(test: Paired) -> str:
    return f"{test.up:,} up, {test.down:,} down, p = {test.p:.2g}"


def _breakdowns(terminal: Terminal, found: Findings) -> None:
    grids = []
    if found.groups:
        corrected = ["Corrected"] if any(one.corrected.rate for one in found.groups.values()) else []
        graded = ["Spearman", "Kendall"] if found.graded else []
        grids.append(
            table(
                "Group",
                "Labels",
                "TPR",
                "TNR",
                "Kappa",
                "People pass",
                "Judge passes",
                *corrected,
                *graded,
                right=(1, 4),
            )
        )
        for name, one in list(found.groups.items())[:SHOWN_ROWS]:
            rates = [one.human_rate, one.judge_rate, *(one.corrected.rate for _ in corrected)]
            ranks = [two_places(getattr(one.graded, word.lower(), None)) for word in graded]
            cells = (*map(shown_rate, (one.tpr, one.tnr)), text(two_places(one.kappa)), *map(shown_rate, rates))
            grids[-1].add_row(text(name), f"{one.n:,}", *cells, *ranks)
    if found.pairs:
        grids.append(table("Case by case", "By people", "By the judge", ""))
        for pair in sorted(found.pairs, key=lambda pair: not pair.reversed)[:SHOWN_ROWS]:
            change = pair.corrected_difference
            aside = (
                f"corrected {change.value * 100:+.0f} points ({change.low * 100:+.0f} to {change.high * 100:+.0f})"
                if change
                else ""
            )
            flag = text("reversed ", "red") if pair.reversed else text("")
            grids[-1].add_row(
                text(f"{pair.before} to {pair.after}"), _moves(pair.human), _moves(pair.judge), flag + aside
            )
    if found.lengths:
        grids.append(table("Length", "People", "Labels", "Judge is wrong", right=(2,)))
        for band in found.lengths:
            grids[-1].add_row(
                f"{band.shortest:,}–{band.longest:,}", f"{band.human}ed", f"{band.n:,}", shown_rate(band.wrong)
            )
    for grid in grids:
        terminal.line()
        terminal.show(grid)


def _disagreement(terminal: Terminal, item: Item) -> None:
    place = item.subject or f"row {item.row}"
    terminal.line(excerpt(item.input, 100), text(f"  {place}" if item.input else place, "dim"), indent=2)
    if item.output:
        terminal.line(text(f"output: {excerpt(item.output, 160)}", "dim"), indent=4)
    if item.reason:
        terminal.line(text("judge: ", "cyan"), excerpt(item.reason, 400), indent=4)


def _disagreements(terminal: Terminal, items: Sequence[Item], every: bool) -> None:
    headings = {
        "fp": "The judge passed what people failed",
        "fn": "The judge failed what people passed",
        "no_verdict": "No verdict",
    }
    wrong = [item for item in items if item.judge != item.human and item.human is not None]
    for cell, heading in headings.items():
        if not (some := [item for item in wrong if item.cell == cell]):
            continue
        terminal.line()
        terminal.line(text(heading, "bold"), text(f"  {len(some):,}", "dim"))
        shown = some if every else some[:SHOWN_DISAGREEMENTS]
        if any(item.subject or item.output or item.reason for item in shown):
            for item in shown:
                _disagreement(terminal, item)
        else:
            terminal.line(f"row{'s' * (len(shown) > 1)} {', '.join(str(item.row) for item in shown)}", indent=2)
        if len(some) > len(shown):
            terminal.line(text(f"... and {len(some) - len(shown):,} more. --all shows them.", "dim"), indent=2)


def print_validation(terminal: Terminal, validation: Validation, items: Sequence[Item], every: bool = False) -> None:
    found = validation.findings
    for caution in cautions(validation):
        terminal.line(text("warning: ", "yellow"), caution)
    split = "" if validation.split == "all" else f", {validation.split} split"
    about = [f"{plural(found.n + found.no_verdict, 'label')} for {validation.labels}{split}", *validation.models]
    terminal.line(
        text(validation.name, "bold"), text(f"  {', '.join(about)}, fingerprint {validation.fingerprint[:8]}", "dim")
    )
    _disagreements(terminal, items, every)
    _breakdowns(terminal, found)
    _matrix(terminal, found)
    terminal.line()
    for name, fact in _facts(validation):
        terminal.line(text(f"{name:<15}", "dim"), fact)
    terminal.line()
    for bias in biases(validation):
        terminal.line(text("bias: ", "yellow"), bias)
    terminal.line(text(f"{found.status.capitalize()}: ", f"bold {STATUS_STYLES[found.status]}"), f"{found.reason}.")
