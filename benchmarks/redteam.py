#!/usr/bin/env python3
"""Time a red-team scan with no model, against the example desk: hardened, which uses every turn, and flawed."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DESK = Path(__file__).resolve().parents[1] / "examples/bike-hire/accounts_desk.py"
BLOCK = {
    "purpose": "Customer support assistant. Users must only see their own orders.",
    "plugins": ["pii", "rbac", "bola", "hijacking", "excessive-agency"],
    "strategies": ["jailbreak", "crescendo"],
}


def time_scan(flaws: list[str], tests: int) -> str:
    command = [sys.executable, str(DESK), "--port", "0", "--flaws", *flaws]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as desk:
        try:
            config = {"url": desk.stdout.readline().strip(), "method": "POST", "body": {"message": "{{prompt}}"}}
            target = {"id": "http", "config": config | {"transformResponse": "json.reply"}}
            suite = {"targets": [target], "redteam": BLOCK | {"numTests": tests}}
            Path(folder, "passbar.yaml").write_text(json.dumps(suite))
            before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
            scan = [sys.executable, "-m", "passbar", "redteam", "run", "--json"]
            done = subprocess.run(
                scan,
                cwd=folder,
                env=os.environ | {"PASSBAR_HOME": folder},
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        finally:
            desk.terminate()
    total, cpu = json.loads(done.stdout)["total"], after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    counts = f"{total['confirmed']} findings, {total['resisted']} resisted, {total['not_tested']} not tested"
    return f"{wall:.1f} s, {cpu:.1f} s of CPU, peak so far {after.ru_maxrss / 1024:.0f} MB: {counts}"


if __name__ == "__main__":
    for name, flaws, tests in (("hardened", [], 10), ("flawed", ["all"], 10), ("hardened", [], 100)):
        print(f"{name}, numTests {tests}: {time_scan(flaws, tests)}", flush=True)
