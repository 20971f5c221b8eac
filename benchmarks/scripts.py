#!/usr/bin/env python3
"""Time checks that are script files, beside promptfoo if it is on the PATH. The provider is `echo`."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

CHECKS = {
    "check.js": "module.exports = (output, context) => output.includes(context.vars.word);",
    "check.ts": "export default (output: string, context: any): boolean => output.includes(context.vars.word);",
    "check.py": "def get_assert(output, context):\n    return context['vars']['word'] in output",
}


def time_run(tool: str, file: str, cells: int) -> tuple[float, float]:
    """Wall and CPU seconds, workers included, with nothing cached."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / file).write_text(CHECKS[file])
        tests = (json.dumps({"vars": {"word": f"w{n}", "text": "an ordinary reply " * 20}}) for n in range(cells))
        (folder / "tests.jsonl").write_text("\n".join(tests))
        check = {"type": "python" if file.endswith(".py") else "javascript", "value": f"file://{file}"}
        suite = {"prompts": ["{{text}} {{word}}"], "providers": ["echo"], "defaultTest": {"assert": [check]}}
        (folder / "promptfooconfig.yaml").write_text(json.dumps(suite | {"tests": "file://tests.jsonl"}))
        env = os.environ | {"PASSBAR_HOME": name, "PROMPTFOO_CONFIG_DIR": name, "PROMPTFOO_DISABLE_TELEMETRY": "1"}
        command, quiet = [tool, "eval", "--no-table", "-o", "out.jsonl"], subprocess.DEVNULL
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=env, stdin=quiet, stdout=quiet, stderr=quiet)
        usage = os.wait4(child.pid, 0)[2]
        wall = time.perf_counter() - started
        passed = sum(json.loads(line)["success"] for line in (folder / "out.jsonl").read_text().splitlines())
        if passed != cells:
            raise SystemExit(f"{tool} passed {passed} of {cells} cells with {file}")
        return wall, usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "runs", nargs="*", default=["check.js:200", "check.js:2000", "check.ts:200"], metavar="FILE:CELLS"
    )
    parser.add_argument("--tools", default="passbar,promptfoo")
    options = parser.parse_args()
    for run in options.runs:
        file, cells = run.split(":")
        for tool in filter(shutil.which, options.tools.split(",")):
            wall, cpu = time_run(tool, file, int(cells))
            print(f"{file:9} {cells:>6} cells  {tool:10} wall {wall:6.2f} s  cpu {cpu:6.2f} s", flush=True)


if __name__ == "__main__":
    main()
