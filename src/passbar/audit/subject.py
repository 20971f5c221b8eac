"""A check, with everything around it that the detectors look at."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from passbar.audit.probe import Probe
from passbar.audit.setting import Setting
from passbar.core.errors import PassbarError
from passbar.core.findings import Finding
from passbar.core.plan import Case, Check, Prompt
from passbar.core.results import Cell, Outcome, Score
from passbar.core.text import as_text, excerpt
from passbar.providers.runtime import Runtime
from passbar.scripting.templates import map_strings

# Checks that many cases share stay among these, and the others are let go.
_MOST_KEPT_PROBES = 512
_NEGATES = re.compile(r"!\s*[\w/(]|!=|\bnot\b")


@dataclass
class Subject:
    setting: Setting
    path: str
    check: Check
    probe: Probe
    # Every check of its case, this one too.
    siblings: list["Subject"] = field(default_factory=list, repr=False, compare=False)

    @property
    def position(self) -> int:
        return int(self.path.partition(".")[0])

    @property
    def inherited(self) -> bool:
        return self.position < self.setting.case.origin.inherited

    @property
    def decisive(self) -> bool:
        """Whether its failure alone fails the case. Under a threshold, a check may be one of several ways to pass."""
        case = self.setting.case
        return case.threshold is None and ("." not in self.path or case.checks[self.position].threshold is None)

    @property
    def in_negated_set(self) -> bool:
        return "." in self.path and self.setting.case.checks[self.position].negate

    @property
    def sees_the_reply(self) -> bool:
        """Whether it is given the reply that the prompt describes, and not a part or a rewriting of it."""
        return self.check.transform is None and not self.setting.transformed and not self.in_negated_set

    @cached_property
    def wanted_by_siblings(self) -> list[str]:
        """The words that the test's other checks look for."""
        others = (one for one in self.siblings if one.path != self.path and not one.inherited and not one.check.negate)
        return [text for one in others if not _NEGATES.search(one.probe.source) for text in one.probe.exact_texts]

    def stored_scores(self) -> Iterator[tuple[Cell, Score]]:
        for cell in self.setting.cells:
            scores = cell.scores
            for index in map(int, self.path.split(".")):
                if index >= len(scores):
                    break
                score, scores = scores[index], scores[index].parts
            else:
                yield cell, score

    @property
    def has_passed(self) -> bool:
        return any(score.outcome is Outcome.PASS for _, score in self.stored_scores())

    def place(self, finding: Finding) -> Finding:
        case = self.setting.case
        place_case(finding, case)
        where = case.place_of(self.path)
        finding.file, finding.line, finding.check = where.file, where.line, excerpt(str(self.check), 160)
        finding.assertion = self.position - (0 if self.inherited else case.origin.inherited)
        if self.inherited:
            finding.test, finding.description = None, "defaultTest"
        if "." in self.path:
            finding.edit = {}
        return finding

    def replacing(self, old: str, new: str) -> dict[str, Any]:
        """The edit that puts `new` for `old` in the check's value, if it is written there in just that way."""
        written = self.check.script.code if self.check.script else self.check.value
        whole = re.compile(rf"(?<![\w.]){re.escape(old)}(?!\w|\.\d)")
        if (
            isinstance(written, str)
            and whole.search(written)
            and (self.check.type == "llm-rubric" or not self.probe.mentions.patterns or re.fullmatch(r"[\w -]+", new))
        ):
            changed = whole.sub(lambda _: new, written)
        else:
            changed = (
                map_strings(written, lambda item: new if item == old else item)
                if isinstance(written, list)
                else written
            )
        return {"value": changed} if changed != written else {}


def gravest(findings: Iterable[Finding | None]) -> Finding | None:
    """The first error, else the first warning. A second diagnosis of one wrong check would only be noise."""
    return min(filter(None, findings), key=lambda finding: finding.severity != "error", default=None)


def place_case(finding: Finding, case: Case) -> Finding:
    finding.test, finding.description, finding.case_keys = case.origin.index, case.title, [case.key]
    finding.file, finding.line = case.origin.where.file, case.origin.where.line
    return finding


class Subjects:
    """Makes subjects, with one probe for all checks that behave alike."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._probes: dict[tuple[str, str, str], Probe] = {}

    def _shared(self, probe: Probe) -> Probe:
        key = probe.check.identity, as_text(probe.value), probe.source
        self._probes[key] = probe = self._probes.pop(key, probe)
        if len(self._probes) > _MOST_KEPT_PROBES:
            del self._probes[next(iter(self._probes))]
        return probe

    def of(self, setting: Setting) -> list[Subject]:
        found: list[Subject] = []
        for path, check in setting.case.walk_checks():
            if not check.weight:
                continue
            try:
                probe = Probe(check, setting.case, setting.variables, self._runtime)
            except PassbarError:
                continue
            if not re.search(r"\bcontext\s*[.\[?]|\bvars\b", probe.source):
                probe = self._shared(probe)
            found.append(Subject(setting, path, check, probe, found))
        return found


def rule_finding(kind: str, diagnosis: str, prompt: Prompt, rule: str, evidence: str) -> Finding:
    """A warning about a rule of the prompt, placed on the rule's line if the prompt is a text file."""
    start = prompt.template.find(" ".join(rule.split()[:3]))
    in_own_file = not prompt.where.file.endswith((".yaml", ".yml", ".json"))
    line = prompt.where.line + (prompt.template.count("\n", 0, max(start, 0)) if in_own_file else 0)
    fix = "Add a case that fails when this rule is broken, or drop the rule."
    return Finding(
        kind=kind,
        severity="warning",
        diagnosis=diagnosis,
        evidence=evidence,
        fix=fix,
        file=prompt.where.file,
        line=line,
    )
