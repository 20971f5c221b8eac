#!/usr/bin/env python3
"""Time the commands and the public Python calls at a usual size and at ten times that, to show what grows too fast.

The data is awkward on purpose: long outputs, many columns, many checks, non-ASCII text and a crowded store.
Figures are CPU seconds and peak memory of the whole process, which a busy machine disturbs less than wall time.
"""

import argparse
import csv
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from race import environment, model_stub

USUAL_CASES, USUAL_RUNS, COLUMNS, WORDS_PER_OUTPUT = 40, 50, 6, 400
WORDS = [
    "Rückerstattung",
    "facture",
    "возврат",
    "請求書",
    "환불",
    "فاتورة",
    "naïve",
    "🚲",
    "deposit",
    "€12,50",
    "helmet",
]
CHECKS = [
    {"type": "icontains", "value": "DEPOSIT"},
    {"type": "not-contains", "value": "verboten"},
    {"type": "contains-any", "value": ["請求書", "환불"]},
    {"type": "regex", "value": r"€\d+,\d\d"},
    {"type": "javascript", "value": "output.length > 10"},
    {"type": "not-is-json"},
    {"type": "not-starts-with", "value": "🚲"},
    {"type": "not-equals", "value": ""},
]
PYTHON = """
import csv
from passbar import assert_test, evaluate, run_suite
from passbar.dataset import EvaluationDataset
from passbar.metrics import ExactMatchMetric, GEval
from passbar.test_case import LLMTestCase, SingleTurnParams

with open("cases.csv", encoding="utf-8") as file:
    rows = list(csv.DictReader(file))
cases = [LLMTestCase(input=row["input"], actual_output=row["text"], expected_output=row["text"]) for row in rows]
judge = GEval("Tone", evaluation_steps=["Be polite."], evaluation_params=[SingleTurnParams.INPUT], model="gpt-4.1")
"""
TESTS = """
import pytest

@pytest.mark.parametrize("case", cases)
def test_case(case):
    assert_test(case, [ExactMatchMetric()])
"""
CALLS = {
    "evaluate": "evaluate(cases, [ExactMatchMetric(), judge])",
    "run_suite": "run_suite('passbar.yaml')",
    "EvaluationDataset": (
        "d = EvaluationDataset(); d.add_goldens_from_csv_file('cases.csv'); "
        "d.push('pushed'); d.pull('pushed'); d.save_as('jsonl', '.')"
    ),
}
# In order: later ones read what earlier ones stored.
COMMANDS = [
    "--help",
    "eval --help",
    "serve --help",
    "validate",
    "eval --dry-run",
    "eval",
    "eval --prompts edited.txt --baseline latest",
    "compare previous latest",
    "show latest",
    "list",
    *(f"export latest -o run.{ending}" for ending in ("json", "jsonl", "csv", "yaml", "xml", "md", "html")),
    "audit",
    "labels define polite",
    "queue create sample --run latest --criterion polite -n {cases}",
    "queue show sample",
    "labels export sheet.csv --queue sample",
    "judge validate --labels cases.csv --human-column human --judge-column judge",
    "dataset import golden cases.csv",
    "dataset show golden",
    "dataset export golden golden.yaml",
    "traces import traces.json",
    "traces list --search deposit",
    "traces export -o traces.jsonl",
    "redteam run -c redteam.yaml",
    "test run test_cases.py",
    "cache",
    "store info",
    "store backup saved/passbar.db",
    "delete latest",
    "import run.json --new-id",
]


def span(number: int, question: str, answer: str) -> dict[str, object]:
    attributes = {"openinference.span.kind": "CHAIN", "input.value": question, "output.value": answer}
    return {
        "traceId": f"{number + 1:032x}",
        "spanId": f"{number + 1:016x}",
        "name": "reply",
        "startTimeUnixNano": (1_790_000_000 + number) * 10**9,
        "endTimeUnixNano": (1_790_000_001 + number) * 10**9,
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
    }


def write_inputs(folder: Path, scale: int) -> None:
    """Run it in a process of its own: a child's peak memory counts from its parent's."""
    from compare import seed_run

    from passbar.store.database import Store

    folder.mkdir(parents=True)
    rng = random.Random(scale)
    rows = [
        {
            "input": f"Frage {number}: " + " ".join(rng.choices(WORDS, k=12)),
            "text": " ".join(rng.choices(WORDS, k=WORDS_PER_OUTPUT)),
            "human": rng.choice(["pass", "fail"]),
            "judge": rng.choice(["pass", "fail"]),
        }
        for number in range(USUAL_CASES * scale)
    ]
    with (folder / "cases.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    suite = {
        "prompts": ["{{text}}"],
        "providers": [{"id": "echo", "label": f"модель {number}"} for number in range(COLUMNS)],
        "defaultTest": {"assert": CHECKS},
        "tests": [{"description": row["input"], "vars": {"text": row["text"], "input": row["input"]}} for row in rows],
    }
    red_team = {"purpose": "A bicycle hire desk.", "plugins": ["default"], "numTests": 3 * scale}
    spans = [span(number, row["input"], row["text"]) for number, row in enumerate(rows)]
    documents = {
        "passbar.yaml": suite,
        "redteam.yaml": {"targets": ["openai:chat:candidate"], "redteam": red_team},
        "traces.json": {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]},
    }
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document, ensure_ascii=False, indent=1), encoding="utf-8")
    (folder / "edited.txt").write_text("{{input}}\n{{text}}")
    (folder / "test_cases.py").write_text(PYTHON + TESTS)
    with Store(folder / "passbar/passbar.db") as store:
        for version in range(USUAL_RUNS * scale):
            seed_run(store, 28, version)


def measure(arguments: list[str], folder: Path, url: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        child = subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment(url, folder), **streams)
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 100):
            log.seek(0)
            print(f"failed: {log.read(10**5)[-300:]}", file=sys.stderr)
            return float("nan"), float("nan")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def arguments_of(job: str, scale: int) -> list[str]:
    if job in CALLS:
        return ["-c", PYTHON + CALLS[job]]
    return ["-m", "passbar", *shlex.split(job.format(cases=USUAL_CASES * scale))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the inputs and stores here, to profile with")
    options, failed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as name, model_stub() as url:
        folders = {scale: (options.keep or Path(name)).resolve() / f"x{scale}" for scale in (1, 10)}
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(write_inputs, folders.values(), folders))
        print(f"{'':44}{'CPU s':>7}{'at 10x':>8}{'growth':>8}{'MB':>6}{'at 10x':>8}")
        for job in (*COMMANDS, *CALLS):
            (cpu, mb), (cpu10, mb10) = (measure(arguments_of(job, n), folder, url) for n, folder in folders.items())
            failed |= not cpu + cpu10 > 0
            label = f"Python: {job}" if job in CALLS else job
            print(f"{label[:42]:44}{cpu:7.2f}{cpu10:8.2f}{cpu10 / cpu:7.1f}x{mb:6.0f}{mb10:8.0f}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
