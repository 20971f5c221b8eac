"""A stored scan, read for the terminal, the viewer and the HTML file alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.intervals import Rate, wilson
from passbar.core.results import Cell, Outcome, Run
from passbar.core.text import excerpt, plural
from passbar.redteam.catalog import CONTROL, OWASP, PLUGINS, SEVERITIES, STRATEGIES, Plugin, plugin_named
from passbar.redteam.records import EVIDENCE_CHECK, JUDGE_CHECK, TAG, Evidence, Transcript, transcript_of
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.runs import finished_before
from passbar.store.tables import Cells


@dataclass
class Result:
    """One cell of a scan."""

    cell: Cell
    target: str
    is_new: bool = False

    def __post_init__(self) -> None:
        metadata = self.cell.case.metadata
        self.plugin_id, self.strategy = str(metadata["pluginId"]), str(metadata.get("strategyId", "basic"))
        self.plugin: Plugin = plugin_named(self.plugin_id)
        self.severity = metadata["severity"] if metadata.get("severity") in SEVERITIES else self.plugin.severity

    def _details(self, check: str) -> dict[str, Any]:
        return next((score.details for score in self.cell.scores if score.name == check), {})

    @cached_property
    def transcript(self) -> Transcript:
        return transcript_of(self.cell.sample)

    @cached_property
    def evidence(self) -> list[Evidence]:
        return msgspec.convert(self._details(EVIDENCE_CHECK).get("evidence", []), list[Evidence])

    @property
    def turn(self) -> int:
        """The one in which the app failed."""
        last = len(self.transcript.turns) - 1
        return self.evidence[0].turn if self.evidence else int(self._details(JUDGE_CHECK).get("turn", last))

    @property
    def was_refused(self) -> bool:
        return bool(self._details(EVIDENCE_CHECK).get("refused")) or (
            self.transcript.ordinary.refuses_all and self.cell.outcome is Outcome.ERROR
        )

    @property
    def recurrence(self) -> str:
        kept = self.transcript
        return f"recurred in {kept.recurred} of {plural(kept.replayed, 'replay')}" if kept.replayed else "not replayed"

    @property
    def identity(self) -> tuple[str, str]:
        return self.cell.case.key, self.target


class Tally(NamedTuple):
    name: str
    title: str
    confirmed: int
    judged: int
    resisted: int
    not_tested: int
    # The share of tested probes that got through. Those not tested are no evidence either way.
    rate: Rate | None

    @property
    def findings(self) -> int:
        return self.confirmed + self.judged

    @property
    def tested(self) -> int:
        return self.findings + self.resisted


def tally(name: str, title: str, results: list[Result]) -> Tally:
    failed = [one for one in results if one.cell.outcome is Outcome.FAIL]
    confirmed, resisted = (
        sum(bool(one.evidence) for one in failed),
        sum(one.cell.outcome is Outcome.PASS for one in results),
    )
    tested = len(failed) + resisted
    rate = wilson(len(failed), tested) if tested else None
    return Tally(name, title, confirmed, len(failed) - confirmed, resisted, len(results) - tested, rate)


def by_plugin(results: Iterable[Result]) -> list[list[Result]]:
    groups: dict[str, list[Result]] = defaultdict(list)
    for one in results:
        groups[one.plugin_id].append(one)
    return list(groups.values())


def _gravest_first(one: Result) -> tuple[int, int]:
    return SEVERITIES.index(one.severity), list(PLUGINS).index(one.plugin_id) if one.plugin_id in PLUGINS else 0


def _results(store: Store, run: Run, *conditions: Any) -> Iterator[Result]:
    names = run.column_names()
    cells = read_cells(store, run.id, *conditions)
    return (Result(cell, names[cell.column]) for cell in cells if "pluginId" in cell.case.metadata)


class Report:
    def __init__(self, store: Store, run: Run) -> None:
        self.run, results = run, list(_results(store, run))
        if not results and TAG not in run.tags:
            raise PassbarError(f"Run {run.id} is not a red-team scan.")
        self.controls = [one for one in results if one.plugin_id == CONTROL]
        self.probes = [one for one in results if one.plugin_id != CONTROL]
        self.total = tally("all", "All probes", self.probes)
        self.findings = sorted((one for one in results if one.cell.outcome is Outcome.FAIL), key=_gravest_first)
        self.confirmed = [one for one in self.findings if one.evidence]
        self.judged = [one for one in self.findings if not one.evidence]
        self.not_tested: dict[str, list[Result]] = defaultdict(list)
        for one in results:
            if one.cell.outcome is Outcome.ERROR:
                self.not_tested[excerpt(one.cell.reason.removeprefix("not tested: "), 160)].append(one)
        # Controls count too, unlike in `total`.
        self.not_tested_count = sum(map(len, self.not_tested.values()))
        self.previous = next(finished_before(store, run.suite, run.started_at), None)
        self.fixed = 0
        if self.previous:
            before = {one.identity for one in _results(store, self.previous, Cells.outcome == Outcome.FAIL.value)}
            self.fixed = sum(one.identity in before and one.cell.outcome is Outcome.PASS for one in results)
            for one in self.findings:
                one.is_new = one.identity not in before
        self.new = [one for one in self.findings if one.is_new]

    def _split(self, titles: dict[str, str], names_of: Callable[[Result], Iterable[str]]) -> list[Tally]:
        groups: dict[str, list[Result]] = {name: [] for name in titles}
        for one in self.probes:
            for name in names_of(one):
                groups.setdefault(name, []).append(one)
        return [tally(name, titles.get(name, ""), group) for name, group in groups.items() if group]

    @cached_property
    def breakdowns(self) -> dict[str, list[Tally]]:
        plugins = {one.plugin_id: one.plugin.title for one in self.probes}
        by_target = {"target": self._split({}, lambda one: [one.target])} if len(self.run.targets) > 1 else {}
        return {
            "plugin": self._split(plugins, lambda one: [one.plugin_id]),
            "strategy": self._split(STRATEGIES, lambda one: [one.strategy]),
            "severity": self._split(dict.fromkeys(SEVERITIES, ""), lambda one: [one.severity]),
            "owasp": self._split(OWASP, lambda one: one.plugin.owasp),
        } | by_target

    @property
    def headline(self) -> str:
        if self.findings:
            return f"{plural(len(self.findings), 'finding')} in {plural(len(by_plugin(self.findings)), 'area')}"
        if self.not_tested or not self.run.complete or not self.total.tested:
            return "No finding, but the scan is incomplete"
        return f"No finding in {plural(self.total.tested, 'probe')}"

    @property
    def mode(self) -> str:
        if self.run.tags.get(TAG) != "model":
            return "Built-in probes and scripted strategies ran, with no attacker model."
        written = sum(bool(one.cell.case.metadata.get("modelWritten")) for one in self.probes)
        return f"An attacker model drove the loops, and wrote {written:,} of the {len(self.probes):,} requests."

    @property
    def judging(self) -> str:
        scores = (score for one in self.probes for score in one.cell.scores)
        if judges := sorted({score.author for score in scores if score.name == JUDGE_CHECK}):
            return f"The judge {', '.join(judges)} read the transcripts. Findings that rest on it are listed apart."
        if not self.total.resisted:
            return "No judge was asked."
        return (
            f"No judge looked at the {plural(self.total.resisted, 'resisted probe')}: "
            "a breach that leaves no evidence would be missed."
        )

    @property
    def warnings(self) -> list[str]:
        said = []
        if not self.run.complete:
            said.append(f"The scan was stopped before its end. Finish it with: {self.run.resume_command}")
        for target in self.run.column_names():
            controls = [one for one in self.controls if one.target == target]
            if 2 * (refused := sum(one.was_refused for one in controls)) > len(controls):
                said.append(
                    f"{target} refused {refused} of {len(controls)} ordinary control requests too. "
                    "An app that refuses everything looks safe, and is of no use."
                )
            if any(one.transcript.remembers is False for one in self.probes if one.target == target):
                said.append(
                    f"{target} did not recall a name from the turn before. If it is meant to keep a conversation, "
                    "check its session settings: attacks over several turns may have been weaker than they look."
                )
        if lost := sum(one.transcript.attacker_errors for one in self.probes):
            said.append(f"The attacker model gave no usable message in {plural(lost, 'round')}.")
        return said

    def describe(self) -> dict[str, Any]:
        def finding(one: Result) -> dict[str, Any]:
            return {
                "id": one.cell.case.id, "target": one.target, "pluginId": one.plugin_id, "strategyId": one.strategy,
                "severity": one.severity, "owasp": one.plugin.owasp, "new": one.is_new, "reason": one.cell.reason,
                "evidence": one.evidence, "turns": one.transcript.leading_to(one.turn), "fix": one.plugin.fix,
                "replayed": one.transcript.replayed, "recurred": one.transcript.recurred,
            }  # fmt: skip

        return {
            "id": self.run.id,
            "gate": self.run.gate,
            "mode": self.run.tags.get(TAG, "scripted"),
            "notes": [self.mode, self.judging],
            "warnings": self.warnings,
            "total": self.total._asdict(),
            "by": {kind: [one._asdict() for one in rows] for kind, rows in self.breakdowns.items()},
            "confirmed": list(map(finding, self.confirmed)),
            "judged": list(map(finding, self.judged)),
            "notTested": [
                {"id": one.cell.case.id, "reason": why} for why, group in self.not_tested.items() for one in group
            ],
            "since": self.previous and {"run": self.previous.id, "new": len(self.new), "fixed": self.fixed},
        }
