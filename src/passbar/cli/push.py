"""`passbar push`."""

import asyncio
import tempfile
from typing import Any, BinaryIO, cast
from urllib.parse import quote, urlsplit

import click

from passbar.cli.common import json_option, print_json
from passbar.core.errors import PassbarError
from passbar.core.text import excerpt, parse_json
from passbar.providers.transport import CONNECT_SECONDS, is_loopback
from passbar.reports.results_json import write_jsonl
from passbar.reports.sources import open_run
from passbar.reports.terminal import Terminal, printable
from passbar.store.database import Store

# The server answers once it has stored the whole run.
ANSWER_SECONDS = 600


def _server_address(typed: str, allow_http: bool) -> str:
    try:
        parts = urlsplit(typed.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
        raise click.UsageError("--to is the server's address, such as https://passbar.example.com.")
    if parts.scheme == "http" and not (allow_http or is_loopback(parts.geturl())):
        raise PassbarError("Over http://, the token and the run could be read on the way. Use https, or --allow-http.")
    return f"{parts.scheme}://{parts.netloc}"


async def _upload(url: str, token: str, file: BinaryIO) -> dict[str, Any]:
    import aiohttp

    headers = {"content-type": "application/jsonl"} | ({"authorization": f"Bearer {token}"} if token else {})
    timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=ANSWER_SECONDS)
    try:
        async with (
            aiohttp.ClientSession(timeout=timeout, trust_env=not is_loopback(url)) as session,
            # Asking first lets the server refuse before the file is sent.
            session.put(url, data=file, headers=headers, expect100=True, allow_redirects=False) as response,
        ):
            body = await response.text(errors="replace")
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise PassbarError(f"Could not push to {url}: {error or 'no answer'}. Pushing again is safe.") from None
    answer = parsed if isinstance(parsed := parse_json(body), dict) else {}
    if response.status != 200 or "stored" not in answer:
        reason = printable(excerpt(str(answer.get("error", body)), 500))
        advice = " Put an ingest token in PASSBAR_TOKEN." if response.status in (401, 403) else ""
        raise PassbarError(f"The server did not take the run (HTTP {response.status}): {reason}{advice}")
    return answer


@click.command()
@click.argument("reference", metavar="[RUN]", default="latest")
@click.option("--to", "server", envvar="PASSBAR_SERVER", show_envvar=True, required=True, metavar="URL")
@click.option("--token", envvar="PASSBAR_TOKEN", show_envvar=True, default="", help="An ingest token.")
@click.option("--allow-http", is_flag=True, help="Send to another machine without TLS.")
@json_option
def push(reference: str, server: str, token: str, allow_http: bool, as_json: bool) -> None:
    """Send a finished run (by default the latest) to your team's server. Sending it twice stores it once."""
    address = _server_address(server, allow_http)
    with Store.open() as home, open_run(home, reference) as (store, run), tempfile.TemporaryFile() as spooled:
        if not run.complete:
            raise PassbarError(f"Run {run.id} has not finished. `{run.resume_command}` finishes it.")
        # On Windows, a temporary file is a wrapper that aiohttp does not know.
        file = cast(BinaryIO, getattr(spooled, "file", spooled))
        write_jsonl(store, run, file)
        file.seek(0)
        path = f"/runs/{quote(run.id, safe='')}"
        stored = asyncio.run(_upload(f"{address}/api{path}", token.strip(), file))["stored"]
    if as_json:
        print_json({"id": run.id, "stored": stored, "url": address + path})
    else:
        Terminal().line(f"{'Pushed' if stored else 'The server already has'} run {run.id}: {address}{path}")
