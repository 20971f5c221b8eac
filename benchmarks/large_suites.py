"""Time `validate` and `eval` on one large suite written as YAML, JSON, JSONL, CSV and xlsx.

    python benchmarks/large_suites.py [CASES ...]

Each case has three variables and three checks, two of them its own. The provider is `echo`, so all of the time is
Passbar's.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import xlsxwriter
import yaml

HEADER = ["__description", "question", "city", "order", "__expected1", "__expected2"]
SUITE = {
    "prompts": ["Order {{order}} to {{city}}: {{question}}"],
    "providers": ["echo"],
    "defaultTest": {"assert": [{"type": "not-contains", "value": "undefined"}]},
}


def write_cases(folder: Path, count: int) -> None:
    rows = [
        [f"case {n}", f'Where is my parcel, "{n}"? It was due on day {n % 28}.', f"City {n % 97}", f"{n:07}"]
        for n in range(count)
    ]
    tests = [
        {
            "description": description,
            "vars": {"question": question, "city": city, "order": f"#{order}"},
            "assert": [{"type": "contains", "value": f"#{order}"}, {"type": "icontains", "value": city}],
        }
        for description, question, city, order in rows
    ]
    table = [HEADER, *([*row[:3], f"#{row[3]}", f"contains: #{row[3]}", f"icontains: {row[2]}"] for row in rows)]
    (folder / "cases.yaml").write_text(yaml.dump(tests, Dumper=yaml.CSafeDumper), encoding="utf-8")
    (folder / "cases.json").write_text(json.dumps(tests, indent=2), encoding="utf-8")
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, tests)), encoding="utf-8")
    with (folder / "cases.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(table)
    with xlsxwriter.Workbook(folder / "cases.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(table):
            sheet.write_row(number, 0, row)


def measure(folder: Path, *arguments: str) -> str:
    started = time.perf_counter()
    env = os.environ | {"PASSBAR_HOME": tempfile.mkdtemp(dir=folder)}
    command = [sys.executable, "-m", "passbar", *arguments]
    process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"passbar {' '.join(arguments)} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return f"{time.perf_counter() - started:6.2f} s wall {cpu:6.2f} s CPU {usage.ru_maxrss / 1024:5.0f} MB"


def main() -> None:
    if sys.argv[1:2] == ["--write"]:
        write_cases(Path(sys.argv[2]), int(sys.argv[3]))
        return
    for count in sys.argv[1:] or ["10000"]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            # In a process of its own, since a child's peak memory starts from its parent's.
            subprocess.run([sys.executable, __file__, "--write", name, count], check=True)
            for kind in ("yaml", "json", "jsonl", "csv", "xlsx"):
                (folder / "passbar.yaml").write_text(json.dumps(SUITE | {"tests": f"cases.{kind}"}), encoding="utf-8")
                print(
                    f"{int(count):,} {kind:5}  validate {measure(folder, 'validate')}   eval {measure(folder, 'eval')}"
                )


if __name__ == "__main__":
    main()
