"""A reader's terminal: bash, with the working folder and the variables carried from one command to the next."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from support.command import wait_until

PASSWORD = "typed when asked for one\n"


class Terminal:
    def __init__(self, folder: Path, scratch: Path):
        self._scratch = scratch
        self._running = []
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.variables = os.environ | {"PWD": str(folder), "PATH": path, "BROWSER": "true"}

    @property
    def folder(self):
        return Path(self.variables["PWD"])

    def run(self, line):
        """Gives the exit code, and all that was printed."""
        saved = self._scratch / "variables"
        done = subprocess.run(
            ["bash", "-a", "-o", "pipefail", "-c", f"trap 'env -0 > \"{saved}\"' EXIT\n{line}"],
            cwd=self.folder,
            env=self.variables,
            input=PASSWORD,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        self.variables = dict(entry.split("=", 1) for entry in saved.read_text().split("\0") if entry)
        return done.returncode, done.stdout

    def start(self, line):
        """Starts a command that keeps running, and gives the first line that it prints."""
        log = self._scratch / f"server-{len(self._running)}.log"
        with log.open("w") as out:
            pipes = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
            server = subprocess.Popen(["bash", "-c", f"exec {line}"], cwd=self.folder, env=self.variables, **pipes)
        self._running.append(server)
        wait_until(lambda: "\n" in log.read_text() or server.poll() is not None)
        assert server.returncode is None, f"$ {line}\n{log.read_text()}"
        return log.read_text().splitlines()[0]

    def ended_early(self):
        return [server.args[-1] for server in self._running if server.poll() is not None]

    def stop_newest(self):
        server = self._running.pop()
        server.send_signal(signal.SIGTERM)
        server.wait(60)

    def close(self):
        for server in self._running:
            server.kill()
            server.wait()
