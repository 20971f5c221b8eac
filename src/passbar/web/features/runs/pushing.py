"""Taking a run from `passbar push`. It is data only: nothing in it is run, rendered as a template or read as a path."""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from starlette.exceptions import HTTPException

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.reports.importing import AlreadyStored, import_pushed
from passbar.web.access import describe
from passbar.web.routing import Request, put, store_of

PUSH_BYTES = 1024 * limits.MB
# One result, which is all that is in memory at a time.
RESULT_BYTES = 2 * limits.REPLY_BYTES
_RUN_ID = re.compile(r"(?!latest$|previous$|all$)\w[\w.:+-]{0,99}", re.ASCII)


async def _spool(request: Request, path: Path) -> None:
    size = line = 0
    with path.open("wb") as file:
        async for chunk in request.stream():
            size += len(chunk)
            line = len(chunk) - chunk.rfind(b"\n") if b"\n" in chunk else line + len(chunk)
            if max(size, request.content_length) > PUSH_BYTES or line > RESULT_BYTES:
                most = f"{PUSH_BYTES // limits.MB:,} MB, and one result at most {RESULT_BYTES // limits.MB} MB"
                raise HTTPException(413, f"A pushed run is at most {most}.")
            file.write(chunk)


@put("/api/runs/{reference:str}", "ingest", body_bytes=None)
async def receive_run(request: Request, reference: str) -> dict[str, Any]:
    """The body is the run as a .jsonl results file."""
    if not _RUN_ID.fullmatch(reference):
        raise PassbarError("That cannot be a run's id.")
    with TemporaryDirectory() as folder:
        await _spool(request, path := Path(folder, "run.jsonl"))
        try:
            stored = await asyncio.to_thread(import_pushed, store_of(request), path, reference)
        except AlreadyStored as error:
            raise HTTPException(409, str(error)) from None
    if stored:
        describe(request, "pushed", f"run {reference}")
    return {"id": reference, "stored": stored}
