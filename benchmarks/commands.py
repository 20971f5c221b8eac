#!/usr/bin/env python3
"""Time the commands and the public Python calls at a usual size and at ten times that, to show what grows too fast.

The data is awkward on purpose: long outputs, many columns, many checks, non-ASCII text and a crowded store.
Figures are CPU seconds and peak memory of the whole process, which a busy machine disturbs less than wall time.
The `wide` and `pages` parts read a store of 50 runs, or 500, each with 30 columns and 30 checks a cell.
"""

import argparse
import csv
import http.client
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from race import environment, model_stub

USUAL_CASES, USUAL_RUNS, COLUMNS, WORDS_PER_OUTPUT = 40, 50, 6, 400
WIDE_CASES, WIDE_COLUMNS, WIDE_CHECKS = 10, 30, 30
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
EXPORTS = [f"export latest -o run.{ending}" for ending in ("json", "jsonl", "csv", "yaml", "xml", "md", "txt", "html")]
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
    *EXPORTS,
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
WIDE_COMMANDS = [
    "list",
    "list -n 500 --json",
    "show latest",
    "show latest --all",
    "show latest --json",
    "compare",
    "compare --all",
    "compare --json",
    *EXPORTS,
    "compare previous run.json",
    "delete latest",
    "import run.json",
]
PAGES = [
    "/runs",
    "/runs?suite=wide/0.yaml",
    "/runs/latest",
    "/runs/latest?only=failures&q=deposit",
    "/runs/latest/cells/7/1",
    "/compare/previous/latest",
    "/api/runs",
    "/api/runs/latest/cells",
    "/api/compare/previous/latest",
]
PARTS = ("commands", "wide", "pages")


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


def write_wide_store(folder: Path, scale: int) -> None:
    """The last two runs are large, and a tenth of their results differ. Run it in a process of its own."""
    from compare import store_run

    from passbar.core.ids import ordered_id
    from passbar.core.plan import Case, Check, Job, Prompt, ProviderSpec, Target, assign_keys
    from passbar.core.results import Outcome, Reply, Sample, Score
    from passbar.engine.score import make_cell
    from passbar.store.database import Store

    rng = random.Random(scale)
    checks = tuple(Check("contains", f"請求書 {number}", metric=f"мера {number % 5}") for number in range(WIDE_CHECKS))
    targets = [Target(ProviderSpec("echo", f"модель {number}"), Prompt("{{text}}")) for number in range(WIDE_COLUMNS)]
    texts = [" ".join(rng.choices(WORDS, k=WORDS_PER_OUTPUT)) for _ in range(WIDE_CASES * scale)]
    cases = [Case({"text": text[:300]}, checks, f"Frage {number}") for number, text in enumerate(texts)]
    assign_keys(cases)

    def cell(row: int, column: int) -> object:
        failing = rng.randrange(20 * WIDE_CHECKS)
        scores = tuple(
            Score("contains", outcome, float(outcome is Outcome.PASS), f"sought {check.value}", metric=check.metric)
            for number, check in enumerate(checks)
            for outcome in [Outcome.FAIL if number == failing else Outcome.PASS]
        )
        case, reply = cases[row], Reply(f"{rng.random()} {texts[row]}", latency_ms=rng.uniform(200, 900))
        return make_cell(Job(row, column, 0, case), Sample(ordered_id(), case.vars, case.vars["text"], reply), scores)

    with Store(folder / "passbar/passbar.db") as store:
        for left in reversed(range(USUAL_RUNS * scale)):
            rows = len(cases) if left < 2 else 1
            cells = (cell(row, column) for row in range(rows) for column in range(WIDE_COLUMNS))
            store_run(store, f"wide/{left // 2 % 8}.yaml", targets, rows, cells)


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


def time_jobs(title: str, jobs: list[str], folders: dict[int, Path], url: str) -> bool:
    """Whether every one of them ran."""
    ran = True
    print(f"\n{title:44}{'CPU s':>7}{'at 10x':>8}{'growth':>8}{'MB':>6}{'at 10x':>8}")
    for job in jobs:
        (cpu, mb), (cpu10, mb10) = (measure(arguments_of(job, n), folder, url) for n, folder in folders.items())
        ran &= cpu + cpu10 > 0
        label = f"Python: {job}" if job in CALLS else job
        print(f"{label[:42]:44}{cpu:7.2f}{cpu10:8.2f}{cpu10 / cpu:7.1f}x{mb:6.0f}{mb10:8.0f}", flush=True)
    return ran


def time_pages(folders: dict[int, Path]) -> None:
    """Wall time of the first request, and the best of those that follow it."""
    from viewer import fetch, megabytes, serving

    def requests(connection: http.client.HTTPConnection, path: str) -> list[float]:
        # The server closes a connection that has waited for the other one.
        connection.close()
        return [fetch(connection, path)[0] for _ in range(4)]

    print(f"\n{'Pages of wide runs':44}{'first ms':>9}{'at 10x':>8}{'again':>7}{'at 10x':>8}")
    with serving(folders[1] / "passbar") as (server, one), serving(folders[10] / "passbar") as (server10, ten):
        for path in PAGES:
            (first, *again), (first10, *again10) = (requests(one, path), requests(ten, path))
            print(f"{path:44}{first:9.0f}{first10:8.0f}{min(again):7.0f}{min(again10):8.0f}", flush=True)
        print(f"The server then takes {megabytes(server):.0f} MB, and {megabytes(server10):.0f} MB at 10x.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; repeat it for more")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the inputs and stores here, to profile with")
    options, ran = parser.parse_args(), True
    parts = options.only or PARTS
    with tempfile.TemporaryDirectory() as name, model_stub() as url:

        def prepared(prefix: str, write: Callable[[Path, int], None]) -> dict[int, Path]:
            folders = {scale: (options.keep or Path(name)).resolve() / f"{prefix}{scale}" for scale in (1, 10)}
            missing = {scale: folder for scale, folder in folders.items() if not folder.exists()}
            with ProcessPoolExecutor(1) as pool:
                list(pool.map(write, missing.values(), missing))
            return folders

        if "commands" in parts:
            ran &= time_jobs("Commands", [*COMMANDS, *CALLS], prepared("x", write_inputs), url)
        if "wide" in parts:
            ran &= time_jobs("Commands on wide runs", WIDE_COMMANDS, prepared("wide", write_wide_store), url)
        if "pages" in parts:
            time_pages(prepared("wide", write_wide_store))
    sys.exit(not ran)


if __name__ == "__main__":
    main()
