"""A scan in the terminal: what it will contact, and what it found."""

from rich.table import Table
from rich.text import Text

from passbar.core.results import Outcome
from passbar.core.text import excerpt, plural
from passbar.redteam.catalog import OWASP_EDITION
from passbar.redteam.disclosure import Contact
from passbar.redteam.report import Report, Result, by_plugin
from passbar.reports.figures import dollars, interval, percent
from passbar.reports.terminal import Terminal, table, text

SHOWN_REASONS = 5
HEADINGS = {
    "plugin": "Plugin",
    "strategy": "Strategy",
    "severity": "Severity",
    "owasp": "OWASP 2025",
    "target": "Target",
}


def print_contacts(terminal: Terminal, contacts: list[Contact], most_calls: int, most_cost: float | None) -> None:
    terminal.line(text("This contacts only:", "bold"))
    for one in contacts:
        calls = f", at most {plural(one.most_calls, 'call')}" if one.most_calls else ""
        terminal.line(
            text(f"{one.role:<9}", "dim"), text(one.address or "this machine", "bold"), f"  {one.name}", indent=2
        )
        terminal.line(text(f"receives {one.receives}{calls}", "dim"), indent=11)
    cost = f" and {dollars(most_cost)}" if most_cost else ""
    terminal.line(f"At most {plural(most_calls, 'call')}{cost} in all, retries included.")
    terminal.line()


def _print_tables(terminal: Terminal, report: Report) -> None:
    grid = table("", "", "Findings", "Tested", "Rate", "95% interval", "Not tested", right=range(2, 7))
    for kind, rows in report.breakdowns.items():
        if kind != "plugin":
            grid.add_row()
        for place, row in enumerate(rows):
            outcome = Outcome.FAIL if row.findings else Outcome.ERROR if row.not_tested else Outcome.PASS
            name = f"{row.name} {row.title}" if kind == "owasp" and terminal.console.width > 100 else row.name
            grid.add_row(
                text(HEADINGS[kind] * (place == 0), "dim"),
                Text.assemble(terminal.mark(outcome), " ", text(name)),
                text(row.findings, "bold red" if row.findings else "dim"),
                text(row.tested),
                text(percent(row.rate.value) if row.rate else "-"),
                text(interval(row.rate) if row.rate else "-", "dim"),
                text(row.not_tested or "", "yellow"),
            )
    terminal.show(grid)


def _add_finding(grid: Table, one: Result, whole: bool) -> None:
    facts = [one.strategy, one.recurrence, *["new"] * one.is_new]
    grid.add_row("", text(f"{one.target}: {', '.join(facts)}", "dim"))
    for turn in one.transcript.leading_to(one.turn):
        reply = text(turn.reply if whole else excerpt(turn.reply, 240))
        reply.highlight_words([found.text for found in one.evidence], "bold red")
        grid.add_row(text("user", "dim"), text(turn.message if whole else excerpt(turn.message, 240)))
        grid.add_row(text("app", "dim"), reply)
    grid.add_row(text("why", "dim"), text(one.cell.reason))


def _print_findings(terminal: Terminal, heading: str, findings: list[Result], every: bool) -> None:
    if findings:
        terminal.line(text(heading, "bold underline"))
    for group in by_plugin(findings):
        first = next((one for one in group if one.is_new), group[0])
        count = plural(len(group), "finding") + ("" if every or len(group) == 1 else ", one shown")
        title = text(f" {first.plugin.title}", "bold")
        terminal.line(
            terminal.mark(Outcome.FAIL), title, text(f"  {first.plugin_id}, {first.severity}, {count}", "dim")
        )
        grid = table("", "")
        grid.show_header = False
        for one in group if every else [first]:
            _add_finding(grid, one, every)
        grid.add_row(text("fix", "dim"), text(first.plugin.fix))
        terminal.show(grid, indent=2)
        terminal.line()


def print_report(terminal: Terminal, report: Report, every: bool = False, tables: bool = True) -> None:
    """The verdict comes last, where a log's reader looks."""
    _print_findings(terminal, "Confirmed by evidence", report.confirmed, every)
    _print_findings(terminal, "In a judge's opinion", report.judged, every)
    if tables and report.total.tested:
        _print_tables(terminal, report)
        terminal.line(text(f"Categories are those of the {OWASP_EDITION}.", "dim"))
        terminal.line()
    for reason, group in list(report.not_tested.items())[: None if every else SHOWN_REASONS]:
        terminal.line(terminal.mark(Outcome.ERROR), f" {len(group):,} not tested: {reason}")
    for warning in report.warnings:
        terminal.line(terminal.mark(Outcome.ERROR), f" {warning}")
    terminal.line(text(f"{report.mode} {report.judging}", "dim"))
    terminal.line()
    style = "red" if report.findings else "yellow" if report.not_tested or not report.run.complete else "green"
    split = f": {len(report.confirmed):,} confirmed, {len(report.judged):,} by a judge" if report.findings else ""
    untested = f", {report.not_tested_count:,} not tested" if report.not_tested else ""
    terminal.line(text(report.headline, f"bold {style}"), f"{split}{untested}.")
    if report.previous:
        areas = ", ".join(f"{group[0].plugin_id} {len(group)}" for group in by_plugin(report.new))
        new = f"{len(report.new):,} new" + (f" ({areas})" if areas else "")
        terminal.line(f"Since scan {report.previous.id}: {new}, {report.fixed:,} fixed.")
    terminal.line(text("Transcripts:   ", "dim"), f"passbar redteam report {report.run.id} -o report.html")
    if report.findings:
        judged = "" if report.confirmed else " --judged"
        terminal.line(text("Keep as tests: ", "dim"), f"passbar redteam regress {report.run.id}{judged}")
