import shutil
import subprocess
from pathlib import Path

import pytest

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture
def database(isolated):
    """These tests damage and starve the store's file."""
    return "sqlite"


class Disk:
    """A small disk in memory, which only the commands that `cli` spawns can see."""

    def __init__(self, folder, holder):
        self.folder = folder
        self.enter = ["nsenter", f"--target={holder}", "--user", "--mount", "--preserve-credentials", "--wd"]
        self.from_outside = Path(f"/proc/{holder}/root{folder}")

    def remount(self, options):
        subprocess.run([*self.enter, "mount", "-o", f"remount,{options}", "tmpfs", self.folder], check=True)


@pytest.fixture
def disk(cli):
    """It holds 1 MB, at `disk` in the working folder."""
    folder = cli.folder / "disk"
    folder.mkdir()
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs unshare and nsenter")
    script = 'mount -t tmpfs -o size=1m tmpfs "$0" && echo mounted && read line'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*PRIVATE_MOUNTS, "sh", "-c", script, folder], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user cannot mount a private disk")
        made = Disk(folder, holder.pid)
        cli.launcher = made.enter
        yield made
