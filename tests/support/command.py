"""Driving the real command, in this process for speed or in its own when a test must kill it."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import yaml
from click.testing import CliRunner

from passbar.cli.main import cli

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
EXAMPLE = ROOT / "examples/bike-hire"


@dataclass
class Done:
    code: int
    out: str
    err: str
    # The results file, for a run made with `Command.eval`.
    results: dict | None = None

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        assert self.results, self.err
        return self.results["results"]["results"]

    @property
    def outcomes(self):
        return [row["outcome"] for row in self.rows]

    @property
    def outputs(self):
        return [row["response"].get("output") for row in self.rows]

    @property
    def reasons(self):
        return [row["gradingResult"]["reason"] for row in self.rows]


class Command:
    def __init__(self, folder: Path, home: Path):
        self.folder, self.home = folder, home
        # A command that `spawn` runs Passbar under.
        self.launcher = []

    def __call__(self, *arguments) -> Done:
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        return Done(result.exit_code, result.stdout, result.stderr)

    def write(self, name, content):
        """Text and bytes are written as they are, and anything else as YAML."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=1000)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def suite(self, **keys):
        """Write passbar.yaml. By default, the output is the variable `t`."""
        return self.write("passbar.yaml", {"prompts": ["{{t}}"], "providers": ["echo"], **keys})

    def eval(self, *arguments, **suite) -> Done:
        if suite:
            self.suite(**suite)
        output = self.folder / "out.json"
        output.unlink(missing_ok=True)
        done = self("eval", "-o", output, *arguments)
        done.results = json.loads(output.read_bytes()) if output.exists() else None
        return done

    def check(self, output, *assertions, **suite) -> dict:
        """The result row of these assertions on this output."""
        [row] = self.eval(tests=[{"vars": {"t": output}, "assert": list(assertions)}], **suite).rows
        return row

    def spawn(self, *arguments, **options) -> subprocess.Popen:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        command = [*self.launcher, sys.executable, "-m", "passbar", *map(str, arguments)]
        return subprocess.Popen(command, **pipes | options)

    def stored_bytes(self) -> bytes:
        return b"".join(path.read_bytes() for path in self.home.rglob("*") if path.is_file())


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result
