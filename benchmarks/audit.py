#!/usr/bin/env python3
"""How well, and how fast, `passbar audit` finds planted faults with no model.

In audit_suites/, the first line of each wrong assertion ends in `# fault: ...`, and every other assertion is sound.
The suites and their labels are model-written. Only errors count: a warning is neither a hit nor a false alarm.
The detectors were tuned on tuning/. A suite whose misses have been looked at moves there from held_out/.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SUITES = Path(__file__).with_name("audit_suites")


def passbar(home: str, *arguments: object) -> str:
    command = [sys.executable, "-m", "passbar", *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | {"PASSBAR_HOME": home}, capture_output=True, text=True)
    if done.returncode not in (0, 100):
        raise SystemExit(done.stderr)
    return done.stdout


def accuracy(half: Path, with_run: bool) -> None:
    planted, flagged = set(), {}
    for suite in sorted(half.glob("*.yaml")):
        planted |= {(suite.name, n) for n, line in enumerate(suite.read_text().splitlines(), 1) if "# fault" in line}
        with tempfile.TemporaryDirectory() as home:
            if with_run:
                passbar(home, "eval", "-c", suite)
            findings = json.loads(passbar(home, "audit", "-c", suite, "--json"))["findings"]
        flagged |= {(suite.name, one["line"]): one["diagnosis"] for one in findings if one["severity"] == "error"}
    found = planted & set(flagged)
    print(
        f"{half.name}, {'with' if with_run else 'without'} a stored run: found {len(found)} of {len(planted)} "
        f"({len(found) / len(planted):.0%}), precision {len(found)}/{len(flagged)} ({len(found) / len(flagged):.0%})"
    )
    for name, line in sorted(planted ^ set(flagged)):
        print(f"  {name}:{line}", f"false alarm: {flagged[name, line]}" if (name, line) in flagged else "missed")


def speed(count: int) -> None:
    """Every case has checks of its own, so that no verdict can be shared."""
    rng = random.Random(1)
    prompt = 'Keep to at most 120 words. Refunds take 5 days. Sign off as "The Desk".\nCustomer: {{q}}'
    tests = [
        {
            "description": f"refund of order {n}",
            "vars": {"q": f"Where is my refund for item{n}? " + "Please help. " * rng.randint(1, 30)},
            "assert": [
                {"type": "icontains", "value": f"item{n}"},
                {"type": "regex", "value": rf"(5|five) days|ref{n}"},
                {"type": "javascript", "value": f"output.split(/\\s+/).length <= 120 && !output.includes('x{n}')"},
                {"type": "python", "value": f"'secret{n}' not in output"},
            ],
        }
        for n in range(count)
    ]
    with tempfile.TemporaryDirectory() as home:
        suite = Path(home, "passbar.json")
        suite.write_text(json.dumps({"prompts": [prompt], "providers": ["echo"], "tests": tests}, indent=1))
        passbar(home, "eval", "-c", suite)
        started, spent = time.perf_counter(), sum(os.times()[2:4])
        passbar(home, "audit", "-c", suite, "--json")
        wall, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - spent
        print(f"{count:,} cases with 4 checks each and a stored run: {wall:.2f} s ({cpu:.2f} s of CPU)")


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["tuning", "held_out", "1000"]
    for part in wanted:
        if part.isdigit():
            speed(int(part))
        else:
            accuracy(SUITES / part, with_run=False)
            accuracy(SUITES / part, with_run=True)
