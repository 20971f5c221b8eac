#!/usr/bin/env python3
"""Time `passbar compare` on two large stored runs, and each export of one. `seed_run` serves other benchmarks too."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from peewee import chunked

from passbar.core.ids import ordered_id, short_id
from passbar.core.plan import Case, Check, Job, Origin, Prompt, ProviderSpec, Target, assign_keys
from passbar.core.results import Cell, Outcome, Reply, Run, Sample, Score, Usage
from passbar.engine.gate import decide
from passbar.engine.score import make_cell
from passbar.engine.tally import Tally
from passbar.store.cells import save_cells
from passbar.store.database import Store
from passbar.store.runs import create_run, update_run

WORDS = ["invoice", "refund", "export", "admin", "charge", "annual", "monthly", "logo", "card", "tax", "plan", "seat"]
TOPICS = ["billing", "accounts", "exports", "safety"]


def _cases(count: int, shared: Check) -> list[Case]:
    rng = random.Random(0)
    cases = [
        Case(
            vars={"ticket": f"#{number} " + " ".join(rng.choices(WORDS, k=20))},
            checks=(Check("contains", f"#{number}"), shared),
            description=f"ticket {number}",
            metadata={"topic": TOPICS[number % len(TOPICS)]} | ({} if number % 500 else {"mandatory": True}),
            origin=Origin(index=number),
        )
        for number in range(count)
    ]
    assign_keys(cases)
    return cases


def seed_run(store: Store, cells: int = 100_000, version: int = 0, edit_checks: bool = False) -> Run:
    """Store a finished run of two columns, in which a tenth of the cells fail and a few error.

    A `version` above 0 edits the prompt, shuffles the cases and flips about 2% of the results. `edit_checks` changes
    a check that every case has, which is a comparison's worst case.
    """
    prompt = Prompt(f"Draft a reply to this ticket, in style {version}:\n{{{{ticket}}}}", "prompt.txt")
    targets = [Target(ProviderSpec(f"openai:chat:{name}"), prompt) for name in ("large", "small")]
    cases = list(enumerate(_cases(cells // 2, Check("contains", "Regards" if edit_checks else "Thanks"))))
    rng = random.Random(version)
    if version:
        rng.shuffle(cases)

    def cell(row: int, number: int, case: Case, column: int) -> Cell:
        fails = ((number + column) % 10 == 3) != (version > 0 and rng.random() < 0.02)
        output = f"Thanks. #{number + fails} " + " ".join(rng.choices(WORDS, k=30))
        reply = Reply(output, Usage(60, 40), 0.0004 / (1 + 3 * column), rng.uniform(200, 900))
        found = f'output {"does not contain" if fails else "contains"} "#{number}"'
        scores = (
            Score("contains", Outcome.FAIL if fails else Outcome.PASS, float(not fails), found),
            Score("contains", Outcome.PASS, 1.0, "output contains the greeting"),
        )
        sample = Sample(ordered_id(), case.vars, prompt.template.replace("{{ticket}}", case.vars["ticket"]), reply)
        if rng.random() < 0.001:
            sample, scores = Sample(sample.id, case.vars, sample.prompt, error="HTTP 500 after 4 tries"), ()
        return make_cell(Job(row, column, 0, case), sample, scores)

    made = (cell(row, number, case, column) for row, (number, case) in enumerate(cases) for column in range(2))
    return store_run(store, "benchmark/passbar.yaml", targets, len(cases), made)


def store_run(store: Store, suite: str, targets: list[Target], rows: int, cells: Iterable[Cell]) -> Run:
    run = Run(
        id=short_id(), suite=suite, description="Ticket replies", targets=targets, repeat=1,
        planned_cells=rows * len(targets), plan_digest="", git_commit=None, started_at=time.time(),
    )  # fmt: skip
    create_run(store, run, {})
    tally = Tally(run)
    for batch in chunked(cells, 5000):
        save_cells(store, run.id, batch)
        for cell in batch:
            tally.add(cell)
    run.summary = tally.summary()
    run.gate, run.finished_at = decide(run.summary), time.time()
    update_run(store, run)
    return run


def _seed(home: str, cells: int) -> None:
    with Store(Path(home, "passbar.db")) as store:
        print(*(seed_run(store, cells, version, edit_checks=version == 2).id for version in range(3)))


def _measure(label: str, home: str, *arguments: str) -> None:
    started = time.monotonic()
    command = [sys.executable, "-m", "passbar", *arguments]
    process = subprocess.Popen(command, cwd=home, env=os.environ | {"PASSBAR_HOME": home}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 100):
        sys.exit(f"{label} failed")
    wall, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    print(f"{label:<38}{wall:7.2f} s wall{cpu:7.2f} s CPU{usage.ru_maxrss / 1024:6.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=100_000)
    parser.add_argument("--files", action="store_true", help="also time each export, import and delete")
    parser.add_argument("--seed-into", metavar="FOLDER", help="only store the runs there, and print their ids")
    options = parser.parse_args()
    if options.seed_into:
        _seed(options.seed_into, options.cells)
        return
    with tempfile.TemporaryDirectory() as home:
        # Seeded in another process, because a child's peak memory starts from its parent's.
        seeding = [sys.executable, __file__, "--cells", str(options.cells), "--seed-into", home]
        first, second, edited = subprocess.check_output(seeding, text=True).split()
        _measure("compare", home, "compare", first, second)
        _measure("compare --json", home, "compare", first, second, "--json")
        _measure("compare, every case edited", home, "compare", first, edited)
        _measure("compare two columns", home, "compare", first, "--columns", "1", "2")
        _measure("write a baseline file", home, "export", first, "-o", "main.baseline.json")
        _measure("compare with a baseline file", home, "compare", "main.baseline.json", second)
        if options.files:
            for ending in ("json", "jsonl", "yaml", "csv", "xml", "md", "txt", "html"):
                _measure(f"export {ending}", home, "export", first, "-o", f"run.{ending}")
            _measure("delete", home, "delete", first, "--yes")
            _measure("import jsonl", home, "import", "run.jsonl")
            _measure("import json", home, "import", "run.json", "--new-id")


if __name__ == "__main__":
    main()
