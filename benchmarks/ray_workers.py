#!/usr/bin/env python3
"""Time a suite of CPU-heavy Python checks on one Ray worker and on two, starting and stopping Ray included.

Run it as benchmarks/loopback_only.sh benchmarks/ray_workers.py. With --light, it times Ray's cost for each cell.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BAR = 1.6
# A fixed amount of work, not of time, so that a worker which waits for a core gets no credit.
CHECK = """
def get_assert(output, context):
    total = 0
    for number in range(context["vars"]["rounds"]):
        total = (total * 31 + number) % 1000003
    return total >= 0
"""


def time_run(cells: int, rounds: int, provider: str, *options: str) -> tuple[float, float, float]:
    """Seconds for the whole command and for the run within it, and the command's own peak megabytes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "check.py").write_text(CHECK)
        (folder / "app.py").write_text("def call_api(prompt): return {'output': prompt}")
        tests = (json.dumps({"vars": {"number": number, "rounds": rounds}}) for number in range(cells))
        (folder / "tests.jsonl").write_text("\n".join(tests))
        checks = {"assert": [{"type": "python", "value": "file://check.py"}]}
        suite = {"prompts": ["{{number}}"], "providers": [provider], "defaultTest": checks}
        (folder / "passbar.yaml").write_text(json.dumps(suite | {"tests": "file://tests.jsonl"}))
        command = [sys.executable, "-m", "passbar", "eval", "--json", *options]
        env, started = os.environ | {"PASSBAR_HOME": f"{name}/home"}, time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        peak = 0
        # Read here, since what `wait4` reports is the largest of Ray's processes too.
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = max(peak, int(status[0]) if status else 0)
            time.sleep(0.05)
        wall, run = time.perf_counter() - started, json.load(child.stdout)
        if run["passed"] != cells:
            raise SystemExit(f"{run['passed']} of {cells} cells passed")
        return wall, run["finished_at"] - run["started_at"], peak / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=4_000_000, help="turns of each check's loop")
    parser.add_argument("--light", action="store_true")
    options = parser.parse_args()
    if any(name.startswith(("eth", "en", "wl")) for _, name in socket.if_nameindex()):
        raise SystemExit("Run this under benchmarks/loopback_only.sh.")
    if options.light:
        for provider, cells in (("echo", 5_000), ("echo", 50_000), ("file://app.py", 2_000)):
            for where in ((), ("--ray", "local:2")):
                _, run, peak = time_run(cells, 0, provider, *where)
                print(
                    f"{provider:14} {cells:6} cells  {' '.join(where):14} run {run:6.2f} s  {peak:4.0f} MB", flush=True
                )
        return
    times = []
    for workers in (1, 2):
        wall, run, _ = time_run(options.cells, options.rounds, "echo", "--ray", f"local:{workers}")
        print(f"{workers} worker(s)  {options.cells} cells  command {wall:6.2f} s  run {run:6.2f} s", flush=True)
        times.append(wall)
    print(f"two workers are {times[0] / times[1]:.2f}x as fast as one; the bar is {BAR}x")


if __name__ == "__main__":
    main()
