"""A throwaway PostgreSQL cluster on loopback, from the programs that Debian's `postgresql` package installs."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from support.command import Command

PASSWORD = "canary-pg-7731"


def programs() -> Path | None:
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = installed[-1] if installed else shutil.which("initdb")
    return Path(found).resolve().parent if found else None


class Cluster:
    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="passbar-postgres-"))
        (self.folder / "password").write_text(PASSWORD)
        # The server refuses to run as root.
        self._owner = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
        if self._owner:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        # A language's sort order, as real servers have, so that a query which depends on one is found out.
        language = ("--locale=C", "--locale-provider=icu", "--icu-locale=en-US")
        self._run("initdb", "-U", "passbar", "--pwfile=password", "-A", "password", "-E", "UTF8", "-N", *language)
        settings = f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
        with (self.folder / "data/postgresql.conf").open("a") as file:
            file.write(settings if durable else settings + "fsync = off\nfull_page_writes = off\n")
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "-l", "log")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-m", mode)

    def url(self, name="postgres"):
        return f"postgresql://passbar:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def sql(self, statement):
        import psycopg

        with psycopg.connect(self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", "data", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **self._owner)
        assert done.returncode == 0, done.stdout + done.stderr


class CommandOnPostgres(Command):
    def stored_bytes(self) -> bytes:
        command = [programs() / "pg_dump", "--data-only", os.environ["PASSBAR_DATABASE_URL"]]
        return super().stored_bytes() + subprocess.run(command, capture_output=True, check=True).stdout
