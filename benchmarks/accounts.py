"""What accounts cost a request, and a sign-in.

    python benchmarks/accounts.py

It needs Linux and the team extra. Times are the server's CPU, so a busy machine changes them little.
"""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PASSBAR = [sys.executable, "-m", "passbar"]
PASSWORD = "a password for the benchmark"


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(
    server: subprocess.Popen[str], port: int, what: str, count: int, path: str, body: object, token: str = ""
) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    headers = {"content-type": "application/json", "authorization": f"Bearer {token}"}

    def call() -> None:
        connection.request("POST", path, json.dumps(body), headers)
        response = connection.getresponse()
        assert (answer := response.read()) and response.status == 200, answer

    call()
    before = cpu_seconds(server.pid)
    for _ in range(count):
        call()
    print(f"{what:36} {(cpu_seconds(server.pid) - before) / count * 1000:8.2f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PASSBAR_HOME"] = folder
        os.environ.pop("PASSBAR_DATABASE_URL", None)
        with subprocess.Popen([*PASSBAR, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int(re.search(r":(\d+)", server.stdout.readline())[1])
                measure(server, port, "An empty export, with no users", 2000, "/v1/traces", {})
                options = {"capture_output": True, "text": True, "check": True}
                subprocess.run([*PASSBAR, "users", "add", "admin"], input=PASSWORD, **options)
                token = subprocess.run([*PASSBAR, "users", "token", "create", "app"], **options).stdout.strip()
                measure(server, port, "An empty export, with a token", 2000, "/v1/traces", {}, token)
                measure(server, port, "A sign-in", 10, "/api/login", {"name": "admin", "password": PASSWORD})
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
