#!/usr/bin/env python3
"""Time `passbar judge validate` on generated files of labels, from process start to exit."""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

JOBS = {
    "verdicts, CSV": ["labels.csv", "--judge-column", "judge"],
    "verdicts, JSONL": ["labels.jsonl", "--judge-column", "judge"],
    "scores, CSV": ["labels.csv", "--judge-column", "score"],
    "by system, paired": ["labels.csv", "--judge-column", "judge", "--group-by", "system", "--pair-by", "case"],
}


def write_files(folder: Path, count: int) -> None:
    draw = random.Random(1)
    with (folder / "labels.csv").open("w", newline="") as table, (folder / "labels.jsonl").open("w") as lines:
        writer = csv.DictWriter(table, ["case", "system", "length", "human", "judge", "score", "reason"])
        writer.writeheader()
        for number in range(count):
            good = draw.random() < 0.7
            score = draw.betavariate(5, 2) if good else draw.betavariate(2, 5)
            row = {
                "case": number // 5, "system": f"system {number % 5}", "length": draw.randrange(2000),
                "human": "Pass" if good else "FAIL", "judge": score > 0.5, "score": round(score, 6),
                "reason": f"The reply to case {number} was read against the rubric.",
            }  # fmt: skip
            writer.writerow(row)
            lines.write(json.dumps(row) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder, count)
        for job, arguments in JOBS.items():
            command = [sys.executable, "-m", "passbar", "judge", "validate", "--human-column", "human", "--json"]
            env = os.environ | {"PASSBAR_HOME": tempfile.mkdtemp(dir=name)}
            with (folder / "out.json").open("wb") as out:
                started = time.perf_counter()
                child = subprocess.Popen([*command, "--labels", *arguments], cwd=folder, env=env, stdout=out)
                usage = os.wait4(child.pid, 0)[2]
            wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
            if json.loads((folder / "out.json").read_bytes())["n"] != count:
                raise SystemExit(f"{job}: not every row was counted")
            print(f"{job:<20}{count:>10,} rows  {wall:5.2f} s  {cpu:5.2f} s CPU  {usage.ru_maxrss / 1024:4.0f} MB")


if __name__ == "__main__":
    main()
