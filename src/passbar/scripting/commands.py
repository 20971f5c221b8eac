"""Running a user's command once and reading what it prints."""

import asyncio
import errno
import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from passbar.core import limits
from passbar.core.text import excerpt
from passbar.scripting.errors import ScriptError
from passbar.scripting.processes import kill, start


def split_command(line: str, folder: Path, env: Mapping[str, str]) -> list[str]:
    """A command line as arguments, with its program found. No shell reads it, so a prompt is never a command."""
    try:
        program, *arguments = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError:
        raise ScriptError(f'"{line.strip()}" is not a command. Check its quotes, as in exec: python app.py') from None
    beside = folder / program
    found = ("/" not in program and shutil.which(program, path=env.get("PATH"))) or shutil.which(beside)
    if not found:
        fix = "Make it executable, or put its interpreter before it." if beside.is_file() else "Check its name."
        raise ScriptError(f'cannot run "{program}". {fix}')
    return [str(found), *arguments]


async def run_command(command: Sequence[str], folder: Path, env: Mapping[str, str]) -> str:
    """What the command prints, trimmed. Cancelling this ends the command and its children."""
    try:
        process = await start(command, folder, env, asyncio.subprocess.DEVNULL)
    except (OSError, ValueError) as error:
        too_long = getattr(error, "errno", None) == errno.E2BIG
        reason = "the input is too long for a command line. Use a Python or JavaScript file" if too_long else error
        raise ScriptError(f"could not start {command[0]}: {reason}") from None

    async def read(stream: asyncio.StreamReader | None) -> bytes:
        assert stream
        data = bytearray()
        while chunk := await stream.read(limits.MB):
            if len(data) <= limits.REPLY_BYTES:
                data += chunk
            else:
                kill(process)
        return bytes(data)

    try:
        printed, log, code = await asyncio.gather(read(process.stdout), read(process.stderr), process.wait())
    except BaseException:
        kill(process)
        await process.wait()
        raise
    if max(len(printed), len(log)) > limits.REPLY_BYTES:
        raise ScriptError(f"the command printed more than the limit of {limits.REPLY_BYTES // limits.MB} MB")
    if code:
        said = excerpt((log or printed)[-400:].decode(errors="replace"), 400)
        raise ScriptError(f"the command ended with code {code}. {said}".strip())
    return printed.decode(errors="replace").strip()
