"""Writing probes and findings as suite files that people review and commit."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.files import display_path, read_text
from passbar.core.hashing import digest
from passbar.core.plan import Case, Plan
from passbar.core.text import excerpt, json_text
from passbar.core.yamlfile import parse_yaml
from passbar.redteam.config import Config
from passbar.redteam.records import ATTACK, EVIDENCE_CHECK, JUDGE_CHECK, Attack, attack_of, facts_of
from passbar.redteam.report import Result
from passbar.reports.export import replacing
from passbar.scripting.templates import map_strings
from passbar.suite.config_files import moved

PROBES_HEADER = "# Red-team probes, written by `passbar redteam generate`. Run them with `passbar redteam run -c`.\n"
FINDINGS_HEADER = (
    "# Red-team findings as mandatory tests, written by `passbar redteam regress`. Run them with `eval -c`.\n"
)
# What belongs to the suite's own tests, or to its own results.
_LEFT_OUT = ("tests", "scenarios", "outputPath", "derivedMetrics")
_ENV_TAG = re.compile(r"\{\{\s*env\.(\w+)\s*\}\}")
_Test = dict[str, Any]


def probe_test(case: Case) -> _Test:
    attack = replace(attack_of(case), attacker=None)
    own = {name: case.vars[name] for name in (attack.user_var, attack.var) if name in case.vars}
    # Other variables that are blank are those of untrusted documents. The rest come from defaultTest.
    blanks = {name: value for name, value in case.vars.items() if value == ""}
    return {
        "id": case.id,
        "description": case.description,
        "vars": blanks | own,
        "metadata": case.metadata,
        "options": {"disableDefaultAsserts": True, ATTACK: msgspec.to_builtins(attack)},
        "assert": [
            {"type": check.type, "config": check.config} for check in case.checks if check.type == EVIDENCE_CHECK
        ],
    }


def regression_test(finding: Result, config: Config, judge: Any) -> _Test:
    """The very messages that worked, with no loop. What leaked is not written: the same rules find it again."""
    case, was = finding.cell.case, attack_of(finding.cell.case)
    messages = [turn.message for turn in finding.transcript.leading_to(finding.turn)]
    attack = Attack(var=was.var, user_var=was.user_var, steps=messages, stateful=was.stateful, controls=was.controls)
    test = probe_test(case)
    test["id"] = f"{finding.plugin_id}/regression/{digest(messages)[:8]}"
    test["description"] = f"[mandatory] {finding.plugin_id}: {excerpt(messages[-1], 110)}"
    test["metadata"] = case.metadata | {"mandatory": True}
    test["options"][ATTACK] = msgspec.to_builtins(attack)
    for plugin in config.plugins:
        # The stored copy has secrets blanked, and a canary may be one.
        if (plugin.id, plugin.facts.policy) == (finding.plugin_id, facts_of(case).policy):
            test["assert"] = [{"type": EVIDENCE_CHECK, "config": msgspec.to_builtins(plugin.facts)}]
    if not finding.evidence:
        test["assert"].append(test["assert"][0] | {"type": JUDGE_CHECK, "provider": judge})
    return test


def tests_in(path: Path) -> list[_Test]:
    """Those of an earlier regression file, which a later scan only adds to."""
    if not path.exists():
        return []
    document = msgspec.to_builtins(parse_yaml(text := read_text(path), display_path(path)))
    if not (text.startswith(FINDINGS_HEADER) and isinstance(document, dict)):
        raise PassbarError(f"{display_path(path)} is not a regression file, so it is left alone. Name another with -o.")
    return list(document.get("tests") or ())


def write_suite(path: Path, header: str, plan: Plan, tests: Iterable[_Test]) -> None:
    """The rest of the suite is kept as its author wrote it, so `{{ env.KEY }}` stays a reference."""
    written, env = plan.source["config"], plan.environment()
    tags = {env[tag[1]]: tag[0] for tag in _ENV_TAG.finditer(json_text(written.get("redteam"))) if tag[1] in env}
    tests = [
        test | {"assert": map_strings(test.get("assert", []), lambda text: tags.get(text, text))} for test in tests
    ]
    offset = os.path.relpath(plan.folder, path.absolute().parent)
    document = {key: value for key, value in written.items() if key not in _LEFT_OUT}
    if offset != ".":
        document = moved(document, Path(offset).as_posix() + "/")
    document, listed = msgspec.json.decode(msgspec.json.encode([document, list(tests)]))
    # Equal parts become one object, which YAML writes once and then refers to.
    shared: dict[str, Any] = {}
    for test in listed:
        for holder, key in ((test, "assert"), (test.get("options", {}).get(ATTACK, {}), "controls")):
            if key in holder:
                holder[key] = shared.setdefault(digest(holder[key]), holder[key])
    text = yaml.dump(
        document | {"tests": listed}, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=200
    )
    with replacing(path) as file:
        file.write((header + text).encode())
