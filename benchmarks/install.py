#!/usr/bin/env python3
"""Install Passbar as a user would, outside the checkout, and measure it. Then use it: `init`, `eval` and `view`.

Each interpreter gets two fresh environments: one from a wheel, one from a git URL. Both hold the committed code.
"""

import argparse
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from race import environment, model_stub

CHECKOUT = Path(__file__).resolve().parent.parent
MAX_MB = 150
# A JavaScript file runs in the Node worker and a Python check in the Python one, so both must be in the package.
SCRIPTED_SUITE = """
prompts: ["{{word}}"]
providers: [echo]
tests:
  - vars: {word: hello}
    assert:
      - {type: javascript, value: "file://check.js"}
      - {type: javascript, value: "output.length === 5"}
      - {type: python, value: "len(output) == 5"}
"""
CHECK_JS = "module.exports = (output) => require('node:path').basename(output) === 'hello';"


def run(*command: str | Path, folder: Path, env: dict[str, str], accept: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode not in accept:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def megabytes(folder: Path, pattern: str = "*") -> float:
    """Blocks on disk, as `du -m` counts them."""
    return sum(path.lstat().st_blocks for path in folder.rglob(pattern)) * 512 / 2**20


def fetch(url: str) -> str:
    with urllib.request.urlopen(url, timeout=30) as reply:
        return reply.read().decode(errors="replace")


def visit_viewer(passbar: Path, folder: Path, env: dict[str, str]) -> int:
    """Fetch the first page, and all that it and its pages link to. Returns how many addresses answered."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site, command = f"http://127.0.0.1:{port}", [passbar, "view", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=env | {"BROWSER": "true"}, stdout=subprocess.DEVNULL) as server:
        try:
            while True:
                try:
                    fetch(site + "/healthz")
                    break
                except OSError:
                    if server.poll() is not None:
                        raise SystemExit("passbar view stopped before it answered") from None
                    time.sleep(0.2)
            seen, paths = set(), {"/"}
            for _ in range(3):
                seen |= paths
                pages = "".join(fetch(site + path) for path in paths)
                paths = set(re.findall(r'(?:href|src)="(/[^"?#]*)', pages)) - seen
            return len(seen)
        finally:
            server.terminate()


def use(passbar: Path, env: dict[str, str]) -> int:
    with tempfile.TemporaryDirectory() as name, model_stub() as url:
        folder = Path(name)
        env = env | {key: value for key, value in environment(url, folder).items() if key != "PYTHONPATH"}
        run(passbar, "init", folder=folder, env=env)
        run(passbar, "eval", "-o", "report.html", folder=folder, env=env, accept=(0, 100))
        (folder / "scripted.yaml").write_text(SCRIPTED_SUITE)
        (folder / "check.js").write_text(CHECK_JS)
        run(passbar, "eval", "-c", "scripted.yaml", folder=folder, env=env)
        return visit_viewer(passbar, folder, env)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable], metavar="PYTHON")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the first wheel's environment")
    options = parser.parse_args()
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    too_large = False
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        commit = run("git", "rev-parse", "HEAD", folder=CHECKOUT, env=env).strip()
        git_url = f"git+{CHECKOUT.as_uri()}@{commit}"
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", git_url, folder=work, env=env)
        sources = {"wheel": str(next(work.glob("*.whl"))), "git URL": git_url}
        keep = options.keep and options.keep.resolve()
        for python in options.pythons:
            version = run(python, "--version", folder=work, env=env).strip()
            for kind, source in sources.items():
                venv, keep = keep or Path(tempfile.mkdtemp(dir=work)), None
                run(python, "-m", "venv", venv, folder=work, env=env)
                empty, empty_bytecode = megabytes(venv), megabytes(venv, "*.pyc")
                run(venv / "bin/pip", "install", source, folder=work, env=env)
                added, bytecode = megabytes(venv) - empty, megabytes(venv, "*.pyc") - empty_bytecode
                too_large |= added > MAX_MB
                addresses = use(venv / "bin/passbar", env)
                size = f"adds {added:.0f} MB ({bytecode:.0f} of it pip's bytecode) to an empty {empty:.0f} MB"
                print(f"{version:14} {kind:8} {size}; init and eval ran; view served {addresses} addresses", flush=True)
    sys.exit(too_large)


if __name__ == "__main__":
    main()
