"""An audit's result, and how the terminal shows it."""

from collections import Counter

from msgspec import Struct

from passbar.audit.fixes import Patch, patches_for
from passbar.audit.modelled import Reading
from passbar.audit.mutation import Mutation
from passbar.core.findings import Finding
from passbar.core.results import Outcome
from passbar.core.text import excerpt, plural
from passbar.reports.terminal import Terminal, table, text

SHOWN_ERRORS = 50
SHOWN_OF_A_KIND = 3


class Audit(Struct):
    findings: list[Finding]
    cases: int
    # The stored run whose outputs were used.
    run: str | None
    dismissed: int = 0
    reading: Reading | None = None
    mutation: Mutation | None = None

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    @property
    def untested(self) -> list[str]:
        mutants = [one for one in self.mutation.mutants if one.result == "not tested"] if self.mutation else []
        calls = [f'with "{excerpt(one.rule, 60)}" {one.change}, some calls gave errors' for one in mutants]
        return [*(self.reading.errors if self.reading else ()), *calls]


def _print_finding(terminal: Terminal, finding: Finding) -> None:
    mark = (
        terminal.mark(Outcome.FAIL, "error") if finding.severity == "error" else terminal.mark(Outcome.ERROR, "warning")
    )
    terminal.line()
    terminal.line(mark, " ", text(finding.kind, "bold"), text(f"  {finding.file}:{finding.line}", "dim"))
    if finding.description:
        terminal.line(excerpt(finding.description, 100), text(f"  {finding.check}".rstrip(), "cyan"), indent=2)
    terminal.line(finding.diagnosis, indent=2)
    terminal.line(text("evidence: ", "dim"), finding.evidence, indent=2)
    terminal.line(text("fix: ", "dim"), finding.fix, indent=2)


def _print_rules(terminal: Terminal, audit: Audit) -> None:
    if audit.reading and audit.reading.coverage:
        grid = table("Rule", "Covered by tests")
        for one in audit.reading.coverage:
            tests = excerpt(", ".join(map(str, one.tests)), 40)
            grid.add_row(
                text(excerpt(one.rule, 80)),
                terminal.mark(Outcome.PASS, tests) if tests else terminal.mark(Outcome.FAIL, "none"),
            )
        terminal.line()
        terminal.show(grid)
    if audit.mutation:
        outcomes = {"noticed": Outcome.PASS, "unnoticed": Outcome.FAIL, "not tested": Outcome.ERROR}
        grid = table(f"Rule, on {audit.mutation.column}", "Change", "Result", "First noticed by")
        for mutant in audit.mutation.mutants:
            first = text(excerpt(next(iter(mutant.noticed_by), ""), 40))
            grid.add_row(
                text(excerpt(mutant.rule, 56)),
                mutant.change,
                terminal.mark(outcomes[mutant.result], mutant.result),
                first,
            )
        terminal.line()
        terminal.show(grid)
        if flaky := audit.mutation.flaky:
            terminal.line(text(f"Left out as flaky on the unchanged prompt: {excerpt(', '.join(flaky))}", "dim"))


def print_patches(terminal: Terminal, patches: list[Patch]) -> None:
    for patch in patches:
        terminal.line()
        for line in patch.diff():
            terminal.line(text(line, {"+": "green", "-": "red", "@": "dim"}.get(line[:1], "")))


def print_audit(terminal: Terminal, audit: Audit, everything: bool) -> None:
    evidence = (
        f"with the outputs of run {audit.run}" if audit.run else "with no stored run (one would give more evidence)"
    )
    terminal.line(text(f"Audited {plural(audit.cases, 'case')}", "bold"), text(f" {evidence}", "dim"))
    seen: Counter[str] = Counter()
    hidden: Counter[str] = Counter()
    for finding in audit.findings:
        group, most = ("error", SHOWN_ERRORS) if finding.severity == "error" else (finding.kind, SHOWN_OF_A_KIND)
        seen[group] += 1
        if everything or seen[group] <= most:
            _print_finding(terminal, finding)
        else:
            hidden[group] += 1
    if hidden:
        terminal.line()
        terminal.line(
            text(f"Not shown: {', '.join(f'{n:,} {kind}' for kind, n in hidden.items())}. See them with --all.", "dim")
        )
    _print_rules(terminal, audit)
    for reason in audit.untested[:SHOWN_OF_A_KIND]:
        terminal.line(terminal.mark(Outcome.ERROR, "not audited: "), " ", excerpt(reason, 400))


def print_verdict(terminal: Terminal, audit: Audit, fix_command: str) -> None:
    counts = [plural(audit.errors, "error"), plural(len(audit.findings) - audit.errors, "warning")]
    counts += [f"{audit.dismissed} dismissed"] if audit.dismissed else []
    counts += [f"{len(audit.untested)} not audited"] if audit.untested else []
    if audit.errors:
        word = text("Wrong tests found: ", "bold red")
    else:
        word = (
            text("Audit incomplete: ", "bold yellow")
            if audit.untested
            else text("No test is provably wrong: ", "bold green")
        )
    fixable = sum(len(patch.fixed) for patch in patches_for(audit.findings))
    terminal.line()
    terminal.line(word, f"{', '.join(counts)}." + (f" `{fix_command}` can correct {fixable}." if fixable else ""))
