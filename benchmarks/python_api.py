#!/usr/bin/env python3
"""Time the Python API beside DeepEval: the same programs with one word replaced, both on default settings.

Whole-process wall and CPU time, the median of the runs. Each run starts with an empty cache, and counts only if
the stub answered every call that the workload needs. Run it under loopback_only.sh, with a Python that has
Passbar's base install: the development tools bring pytest plugins of their own.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from race import model_stub, stub_stats

# DeepEval sends no schema with this call, and the word "rubric" is what then gets a verdict from the stub.
METRIC = """
from TOOL import assert_test, evaluate
from TOOL.metrics import GEval
from TOOL.test_case import LLMTestCase, SingleTurnParams

metric = GEval(
    name="Refund window",
    STEPS,
    evaluation_params=[SingleTurnParams.INPUT, SingleTurnParams.ACTUAL_OUTPUT],
    STRICT
    model="gpt-4.1",
)

def case(number):
    return LLMTestCase(input=f"By the rubric, can order {number} be refunded?", actual_output="Yes, within 30 days.")
"""
PINNED = 'evaluation_steps=["Find the refund window in the actual output.", "Fail if it is not 30 days."]'
CRITERIA = 'criteria="The output gives a refund window of 30 days."'
BATCH = """
results = evaluate([case(number) for number in range(CALLS)], [metric]).test_results
assert sum(result.success for result in results) == CALLS
"""
ONE_TEST = """
def test_refund():
    assert_test(case(1), [metric])
"""
PYTEST = ["-m", "pytest", "-q"]
# name: (program, what Python is given to run it, judge calls, milliseconds a call)
WORKLOADS = {
    "evaluate": (BATCH, [], 200, 500),
    "evaluate-criteria": (BATCH, [], 200, 500),
    "evaluate-graded": (BATCH, [], 200, 500),
    "evaluate-graded-criteria": (BATCH, [], 200, 500),
    "one-test": (ONE_TEST, PYTEST, 1, 0),
    "one-test-slow": (ONE_TEST, PYTEST, 1, 500),
    "bulk": (BATCH, [], 2000, 0),
}


def timed(tool, python, workload):
    program, runner, calls, latency = WORKLOADS[workload]
    with tempfile.TemporaryDirectory() as folder, model_stub("--latency-ms", str(latency)) as url:
        source = (METRIC + program).replace("TOOL", tool).replace("CALLS", str(calls))
        source = source.replace("STEPS", CRITERIA if workload.endswith("criteria") else PINNED)
        source = source.replace("STRICT", "threshold=0," if "graded" in workload else "strict_mode=True,")
        Path(folder, "test_refund.py").write_text(source, encoding="utf-8")
        env = os.environ | {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "sk-benchmark-1",
            "PASSBAR_HOME": str(Path(folder, "home")),
        }
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        if tool != "passbar":
            env.pop("PYTHONPATH", None)
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        command = [python, *runner, "test_refund.py"]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        answered = stub_stats(url)["answered"]
    if done.returncode or answered < calls:
        sys.exit(f"{tool} made {answered} of {calls} calls:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, answered


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", default=["evaluate", "evaluate-criteria", "one-test"], help=", ".join(WORKLOADS)
    )
    parser.add_argument("--deepeval", metavar="PYTHON", help="a Python that has DeepEval 4.3.1 and not Passbar")
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    tools = {"passbar": sys.executable} | ({"deepeval": options.deepeval} if options.deepeval else {})
    # Untimed, so that each tool's bytecode is compiled, as it is after an install.
    for tool, python in tools.items():
        timed(tool, python, "one-test")
    for workload in options.workloads:
        runs = [{tool: timed(tool, python, workload) for tool, python in tools.items()} for _ in range(options.runs)]
        wall, cpu, calls = ({tool: statistics.median(run[tool][n] for run in runs) for tool in tools} for n in range(3))
        figures = [f"{tool} {wall[tool]:.2f} s ({cpu[tool]:.2f} s CPU, {calls[tool]:g} calls)" for tool in tools]
        figures += [f"{wall['deepeval'] / wall['passbar']:.1f}x"] if options.deepeval else []
        print(f"{workload}: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
