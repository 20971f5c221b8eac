"""Suites with the results that promptfoo 0.126.0 gave for them, in expected.json. args.txt holds any flags."""

import json
import shutil
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "cases").iterdir())
STATUS = {0: "pass", 1: "fail", 2: "error"}


def rounded(value):
    return round(float(value), 6) if isinstance(value, int | float) else value


def as_recorded(row):
    return {
        "test": row["testIdx"],
        "prompt": row["promptIdx"],
        "status": STATUS[row["failureReason"] or int(not row["success"])],
        "score": rounded(row["score"]),
        "output": row["response"].get("output"),
        "raw_prompt": row["prompt"]["raw"],
        "named_scores": {name: rounded(value) for name, value in row["namedScores"].items()},
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_gives_what_promptfoo_gave(cli, case):
    shutil.copytree(case, cli.folder, dirs_exist_ok=True)
    flags = (case / "args.txt").read_text(encoding="utf-8").splitlines() if (case / "args.txt").exists() else []
    done = cli.eval("--no-cache", "--no-table", *filter(None, flags))
    got = {"exit": done.code, "cells": [as_recorded(row) for row in done.rows] if done.results else []}
    if done.results and (metrics := done.results["config"].get("derivedMetrics")):
        got["derived"] = [
            {metric["name"]: rounded(column["metrics"]["namedScores"][metric["name"]]) for metric in metrics}
            for column in done.results["results"]["prompts"]
        ]
    assert got == json.loads((case / "expected.json").read_bytes()), done.err
